#include <stdlib.h>
#include <string.h>

char *strndup(const char *text, size_t most) {
    const size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

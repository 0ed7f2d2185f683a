/* Takes the place of the C library's qsort in the self-contained programs. C leaves the order of
 * equal items open; this one keeps it, as glibc's does, so that every package breaks a tie the same
 * way and writes the same pixels. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct sorter {
    size_t size;
    int (*compare)(const void *, const void *);
    uint8_t *spare; /* room for half of the items */
} sorter;

static void merge_sort(const sorter *how, uint8_t *items, size_t count) {
    if (count < 2)
        return;
    const size_t size = how->size;
    const size_t half = count / 2;
    const uint8_t *right = items + half * size;
    const uint8_t *right_end = items + count * size;
    merge_sort(how, items, half);
    merge_sort(how, items + half * size, count - half);
    const uint8_t *left = memcpy(how->spare, items, half * size);
    for (const uint8_t *left_end = left + half * size; left < left_end; items += size) {
        const uint8_t **from = right < right_end && how->compare(left, right) > 0 ? &right : &left;
        memcpy(items, *from, size);
        *from += size;
    }
}

/* For when there is no memory: qsort cannot fail. */
static void insertion_sort(const sorter *how, uint8_t *items, size_t count) {
    const size_t size = how->size;
    for (size_t i = 1; i < count; i++) {
        for (uint8_t *at = items + i * size; at > items && how->compare(at - size, at) > 0;) {
            for (size_t moved = 0; moved < size; moved++) {
                const uint8_t byte = *--at;
                *at = at[size];
                at[size] = byte;
            }
        }
    }
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each libc has its own */
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count < 2)
        return;
    const sorter how = {size, compare, malloc(count / 2 * size)};
    if (how.spare)
        merge_sort(&how, items, count);
    else
        insertion_sort(&how, items, count);
    free(how.spare);
}

/* Reports that wait for their turn to be printed. Past a modest size they wait in a file. */
#ifndef PALUT_CMD_SPOOL_H
#define PALUT_CMD_SPOOL_H

/* NULL stands for no text. */
typedef struct spooled_text spooled_text;

/* Takes over `text`. Threads may call it at once. */
spooled_text *spool_add(char *text);
/* Gives the text back for the caller to free, and sets `*item` to NULL. */
char *spool_take(spooled_text **item);
void spool_free(spooled_text *item);

#endif

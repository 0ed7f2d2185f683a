/* Reports that wait for their turn to be printed. Past a modest size they wait in a file. */
#ifndef PALUT_CMD_SPOOL_H
#define PALUT_CMD_SPOOL_H

/* A queue of texts, which is NULL when empty. */
typedef struct spooled_text spooled_text;

/* Takes over `text`. Threads may call it at once, each for its own queue. */
void spool_add(spooled_text **queue, char *text);
/* Gives the first text back for the caller to free, or NULL. */
char *spool_take(spooled_text **queue);
void spool_free(spooled_text **queue);

#endif

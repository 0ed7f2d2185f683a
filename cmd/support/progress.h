/* A bar on standard error, drawn by its own thread once work has gone on for half a second. */
#ifndef PALUT_CMD_PROGRESS_H
#define PALUT_CMD_PROGRESS_H

#include <stddef.h>

/* Does nothing unless standard error is a terminal. */
void progress_start(void);
/* Until there are several steps to count, the bar only shows that work goes on. */
void progress_expect(size_t steps);
void progress_step(void);
/* A palut_progress_handler: the bar shows a percentage until steps are next expected. */
void progress_fraction(void *unused, double fraction);
/* Takes the bar off the line until it is next drawn. Hold the lock of stderr. */
void progress_erase(void);
void progress_stop(void);

#endif

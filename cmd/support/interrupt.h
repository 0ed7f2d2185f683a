/* Stopping early without leaving a temporary file: the process ends only between writes. */
#ifndef PALUT_CMD_INTERRUPT_H
#define PALUT_CMD_INTERRUPT_H

#include <stdbool.h>

void catch_signals(void);

/* Around the replacing of a file. write_begin does not return once the process is stopping. */
void write_begin(void);
void write_end(void);

/* For a run that has work to account for. From here on a signal only sets is_interrupted, until
 * obey_signals ends the process by it, or a later SIGINT insists. */
void hold_signals(void);
bool is_interrupted(void);
void obey_signals(void);

/* exit_after_writes calls `clean_up` once no write is in hand. */
void before_early_exit(void (*clean_up)(void));
_Noreturn void exit_after_writes(int status);

#endif

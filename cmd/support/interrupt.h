/* Stopping early without leaving a temporary file: the process ends only between writes. */
#ifndef PALUT_CMD_INTERRUPT_H
#define PALUT_CMD_INTERRUPT_H

void catch_signals(void);

/* Around the replacing of a file. write_begin does not return once the process is stopping. */
void write_begin(void);
void write_end(void);

_Noreturn void exit_after_writes(int status);

#endif

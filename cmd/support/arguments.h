/* Reading a command line against the command's table of options. */
#ifndef PALUT_CMD_ARGUMENTS_H
#define PALUT_CMD_ARGUMENTS_H

#include "options.h"

/* Checks every value against its row, so that the accessors cannot fail. Exits on wrong usage. */
invocation parse_arguments(const command *chosen, int argc, char **argv);
void invocation_free(invocation *call);

#endif

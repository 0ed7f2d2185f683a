/* The way out, in options and commands, for each cause that the library names. */
#ifndef PALUT_CMD_ADVICE_H
#define PALUT_CMD_ADVICE_H

#include "palut.h"

palut_advisor advise;

#endif

/* The last test of a loop. Folds, rivets and outlines in ordinary sprites close into rings by
 * chance, and one sprite in twenty has a ring as firm as a painted one. What those lack is
 * repetition. */
#ifndef PALUT_ORDER_REPETITION_H
#define PALUT_ORDER_REPETITION_H

#include "order/entry_list.h"

/* Drops the loops that the picture does not plainly repeat. Their entries stay in the order found.
 */
void loops_keep_repeated(const entry_list *list, palut_runs *loops);

#endif

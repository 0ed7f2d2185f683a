/* The loops and ramps that a picture has among neighbouring entries. */
#ifndef PALUT_ORDER_RUNS_H
#define PALUT_ORDER_RUNS_H

#include "order/entry_list.h"

/* Finds loops and ramps, best first. */
void runs_find(const entry_list *list, palut_runs *runs);

/* For places that the user has chosen to cycle: the loops among them, or else all as one run. */
void runs_find_within(const entry_list *list, size_t start, size_t size, palut_runs *runs);

/* Fills in each run's pixels and bounding box from an image whose indices are the places. */
void runs_measure(const palut_image *image, palut_runs *runs);

/* Finds the runs of an indexed image in the order that its entries already have. */
palut_status runs_of_image(palut_context *context, const palut_image *image, palut_runs *runs);

#endif

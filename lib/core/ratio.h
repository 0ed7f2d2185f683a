/* Rates as exact fractions. In floating point, 0.1 steps a second would come to just under a whole
 * step at some frames where it should reach one, and rounding down would show the wrong colours. */
#ifndef PALUT_CORE_RATIO_H
#define PALUT_CORE_RATIO_H

#include "core/text.h"

uint64_t greatest_divisor(uint64_t a, uint64_t b);

/* The fraction in lowest terms, or a close one if a term would pass `most`. It is 0/1 if the value
 * is too small for such terms, and 1/0 if it is too large. */
palut_ratio ratio_of(uint64_t numerator, uint64_t denominator, uint32_t most);

/* Reads the whole span as a decimal without sign or exponent, or as N/D. */
bool span_to_ratio(span text, palut_ratio *ratio);

/* Above 0, and no more than `most`. */
static inline bool ratio_is_within(palut_ratio ratio, uint32_t most) {
    return ratio.numerator > 0 && ratio.numerator <= (uint64_t)most * ratio.denominator;
}

typedef struct ratio_text {
    char text[sizeof "4294967295/4294967295"];
} ratio_text;

/* A decimal if nine places hold it exactly, and N/D otherwise. */
ratio_text ratio_format(palut_ratio ratio);

#endif

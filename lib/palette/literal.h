/* A colour as people write it in lists, themes and style sheets. */
#ifndef PALUT_PALETTE_LITERAL_H
#define PALUT_PALETTE_LITERAL_H

#include "core/text.h"

/* Accepts the whole span or nothing: rrggbb or rrggbbaa with or without #, #rgb, rgb() or rgba().
 * In a list, "#ff00" is more likely a slip than #rgba. */
bool literal_to_color(span text, palut_color *color);
/* The same, and #rgba. */
bool css_literal_to_color(span text, palut_color *color);
/* Takes all up to one of `stops` off `text`; brackets keep together what is between them. */
span take_literal(span *text, const char *stops);

#endif

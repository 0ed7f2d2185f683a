/* An Aseprite file's tags and layers, as inspect shows them. */
#ifndef PALUT_CMD_SPRITE_OUTLINE_H
#define PALUT_CMD_SPRITE_OUTLINE_H

#include "json.h"

void print_outline(FILE *out, const palut_sprite *sprite);
/* Adds members to the object that is open. */
void json_outline(json_writer *json, const palut_sprite *sprite);

#endif

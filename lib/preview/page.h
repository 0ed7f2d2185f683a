/* The web page: the files of page/, with a preview's data among them as JSON. */
#ifndef PALUT_PREVIEW_PAGE_H
#define PALUT_PREVIEW_PAGE_H

#include "preview/preview.h"

/* The members of a cell's JSON object that come from its file. The subject is then fit only to be
 * closed. */
palut_status page_record(palut_context *context, subject *shown, palut_bytes *record);

palut_status page_encode(palut_context *context, const palut_preview *preview, palut_bytes *html);

#endif

/* An HTML report is the page of page/, which never changes, and then the data that it shows. page/data.d.ts
 * gives the shape of that. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* What the data may take, so that the whole stays under 20 MB. */
enum { MOST_DATA_BYTES = 19 * 1000 * 1000 };

/* Takes over the data. False if that is NULL or memory runs out; the caller checks the stream for errors. */
bool write_document(FILE *out, json_t *data);

/* What a part of the data would add to the document. */
size_t bytes_in_document(const json_t *part);

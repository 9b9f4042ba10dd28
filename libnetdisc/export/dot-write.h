/* SPDX-License-Identifier: BSD-2-Clause */
/* What the writers of a picture and of its legend share. */
#pragma once

#include "dot-scene.h"

struct dot_style {
	const char *name, *ink, *fill, *line;
};

extern const struct dot_style dot_styles[N_MARKS];

struct picture {
	const struct scene *scene;
	FILE *stream;
	GArray *bundles;
	const char *usual; /* the label that plain bundles go without, or NULL */
};

/* These write text so that Graphviz shows it as it is. */
void dot_put_text(FILE *stream, const char *text, size_t length);
void dot_put_string(FILE *stream, const char *text);

void dot_put_legend(const struct picture *picture, const char *title);

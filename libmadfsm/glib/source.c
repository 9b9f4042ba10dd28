/* SPDX-License-Identifier: BSD-2-Clause */
/* The GSource that drives an engine. */
#include <madfsm/glib.h>

struct engine_source {
	GSource source;
	struct madfsm_engine *engine;
	int n_fds;
	int fds[MADFSM_MAX_FDS];
	gpointer tags[MADFSM_MAX_FDS];
};

static void follow_descriptors(struct engine_source *self)
{
	int fds[MADFSM_MAX_FDS] = { 0 };
	int n_fds = madfsm_engine_get_fds(self->engine, fds);

	if (n_fds == self->n_fds && memcmp(fds, self->fds, n_fds * sizeof *fds) == 0)
		return;
	for (int i = 0; i < self->n_fds; i++)
		g_source_remove_unix_fd(&self->source, self->tags[i]);
	self->n_fds = n_fds;
	memcpy(self->fds, fds, sizeof fds);
	for (int i = 0; i < self->n_fds; i++)
		self->tags[i] = g_source_add_unix_fd(&self->source, fds[i], G_IO_IN);
}

static gboolean prepare(GSource *source, gint *timeout_ms)
{
	struct engine_source *self = (struct engine_source *)source;

	follow_descriptors(self);
	*timeout_ms = madfsm_engine_get_timeout_ms(self->engine);
	return *timeout_ms == 0;
}

/* GLib also dispatches the source when one of its descriptors is ready. */
static gboolean check(GSource *source)
{
	return madfsm_engine_get_timeout_ms(((struct engine_source *)source)->engine) == 0;
}

static gboolean dispatch(GSource *source, G_GNUC_UNUSED GSourceFunc callback, G_GNUC_UNUSED gpointer data)
{
	madfsm_engine_dispatch(((struct engine_source *)source)->engine);
	return G_SOURCE_CONTINUE;
}

static void finalize(GSource *source)
{
	madfsm_engine_free(((struct engine_source *)source)->engine);
}

/* GLib never writes to this table, although g_source_new() takes it without const. */
static const GSourceFuncs functions = { prepare, check, dispatch, finalize };

GSource *madfsm_source_new(struct madfsm_engine *engine)
{
	g_return_val_if_fail(engine != NULL, NULL);

	GSource *source = g_source_new((GSourceFuncs *)&functions, sizeof(struct engine_source));

	((struct engine_source *)source)->engine = engine;
	g_source_set_name(source, "madfsm engine");
	return source;
}

struct madfsm_engine *madfsm_source_get_engine(GSource *source)
{
	g_return_val_if_fail(source != NULL && source->source_funcs == &functions, NULL);

	return ((struct engine_source *)source)->engine;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The GSource that drives an engine. */
#include <madfsm/glib.h>

#include <fcntl.h>
#include <poll.h>

enum { EMULATED_WAIT_MS = 2 };

struct engine_source {
	GSource source;
	struct madfsm_engine *engine;
	int n_fds;
	int fds[MADFSM_MAX_FDS];
	gpointer tags[MADFSM_MAX_FDS];
	bool emulated; /* the descriptors are a preloaded library's, such as ibsim's, and not the kernel's */
};

static void follow_descriptors(struct engine_source *self)
{
	int fds[MADFSM_MAX_FDS] = { 0 };
	int n_fds = madfsm_engine_get_fds(self->engine, fds);

	if (n_fds == self->n_fds && memcmp(fds, self->fds, n_fds * sizeof *fds) == 0)
		return;
	for (int i = 0; i < self->n_fds && !self->emulated; i++)
		g_source_remove_unix_fd(&self->source, self->tags[i]);
	self->n_fds = n_fds;
	memcpy(self->fds, fds, sizeof fds);
	self->emulated = n_fds > 0 && fcntl(fds[0], F_GETFD) < 0;
	for (int i = 0; i < self->n_fds && !self->emulated; i++)
		self->tags[i] = g_source_add_unix_fd(&self->source, fds[i], G_IO_IN);
}

/*
 * A poll() that includes one of ibsim's descriptors ignores all others, even the loop's own wake-up. So they
 * stay out of the loop's set, and while an answer is awaited the two are polled in turn.
 */
static bool poll_emulated(const struct engine_source *self, int timeout_ms)
{
	struct pollfd fds[MADFSM_MAX_FDS];

	for (int i = 0; i < self->n_fds; i++)
		fds[i] = (struct pollfd){ .fd = self->fds[i], .events = POLLIN };
	return poll(fds, self->n_fds, timeout_ms) > 0;
}

static gboolean prepare(GSource *source, gint *timeout_ms)
{
	struct engine_source *self = (struct engine_source *)source;

	follow_descriptors(self);
	*timeout_ms = madfsm_engine_get_timeout_ms(self->engine);
	if (*timeout_ms == 0)
		return TRUE;
	if (!self->emulated)
		return FALSE;
	if (*timeout_ms < 0)
		return poll_emulated(self, 0);

	int wait_ms = MIN(*timeout_ms, EMULATED_WAIT_MS);
	*timeout_ms = 0;
	return poll_emulated(self, wait_ms);
}

/* GLib itself sees to descriptors that are ready. */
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

/* Never written: g_source_new() merely lacks the const. */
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

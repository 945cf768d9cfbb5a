// SPDX-License-Identifier: GPL-2.0
/* Setting a session up, and summing it up. */
#include <errno.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/data/tracing-data.h"
#include "util/session/compact.h"
#include "util/session/state.h"

/* Two rounds of a large machine's rings. Past it, records are released before their round ends. */
#define MAX_BYTES_HELD (sizeof(void *) == 8 ? 1024 * MB : 512 * MB)

static size_t max_bytes_held(void)
{
	struct rlimit address_space;

	return getrlimit(RLIMIT_AS, &address_space) ? MAX_BYTES_HELD :
						      min(MAX_BYTES_HELD, address_space.rlim_cur / 4);
}

static struct error *session__create(const struct session_config *config, struct log *log,
				     struct session **session)
{
	struct session *self = xnew(struct session);

	refcnt__init(&self->refcnt, "session");
	self->config = config;
	self->log = log;
	self->state = xnew(struct session_state);
	self->state->max_bytes_held = max_bytes_held();
	frames__init(&self->frames);
	*session = self;
	TRY(machine__new(&config->symbols, log, &self->machine));
	objects__set_trust(self->machine->objects, config->force);
	return NULL;
}

void session__put(struct session *self)
{
	struct session_state *state;

	if (!self || !refcnt__put(&self->refcnt))
		return;

	state = self->state;
	session__stop(self);
	session__forget_counts(self);
	auxtrace__delete(state->traces.decoder);
	order__exit(&state->order);
	rule_store__exit(&state->rules);
	lbr_stitcher__exit(&state->stitcher);
	frames__exit(&self->frames);
	machine__put(self->machine);
	reader__exit(&state->reader);

	vec__exit(&state->times);
	diagnosis__exit(&state->diagnosis);
	cpu_map__exit(&state->cpus);
	error__delete(state->first_damage);
	vec__exit(&self->stats.events);
	free(state);
	free(self);
}

static struct error *session__require_field(const struct session *session, u64 field, const char *option,
					    const char *what, const char *record_option)
{
	evlist__for_each(evsel, session->evlist) {
		if (!evsel__samples(evsel, field) && !evsel__is_dummy(evsel))
			return error__hint(error__new("%s cannot apply: the samples of '%s' have no %s",
						      option, evsel->name, what),
					   "Record with %s.", record_option);
	}
	return NULL;
}

static struct error *session__set_up_filters(struct session *session)
{
	const struct session_config *config = session->config;
	struct session_state *state = session->state;

	if (config->cpus) {
		TRY(error__prefix(cpu_map__parse(&state->cpus, config->cpus), "--cpu"));
		TRY(session__require_field(session, PERF_SAMPLE_CPU, "--cpu", "CPU", "--sample-cpu"));
	}
	if (config->time) {
		struct cursor in = features__body(&state->reader.features, FEATURE_SAMPLE_TIME);
		struct time_range whole;

		whole.first = cursor__u64(&in);
		whole.last = cursor__u64(&in);
		TRY(error__prefix(time_ranges__parse(&state->times, config->time,
						     whole.last && whole.first <= whole.last ? &whole : NULL),
				  "--time"));
		TRY(session__require_field(session, PERF_SAMPLE_TIME, "--time", "time", "-T"));
	}
	return NULL;
}

/* For %ps and its kin in the print strings of tracepoints. */
static char *name_kernel_function(void *context, unsigned long long *address, char **module)
{
	struct session *session = context;
	const struct map *map = maps__find(session->machine->kernel_maps, *address);
	const struct symbol *symbol = map ? object__find_symbol(map->object, *address) : NULL;

	if (!symbol)
		return NULL;
	*address = symbol->start;
	*module = map->object->kind == OBJECT_MODULE ? (char *)map->object->short_name : NULL;
	return (char *)symbol->name;
}

static const struct arch *features__arch(const struct features *features)
{
	struct cursor machine = features__body(features, FEATURE_E_MACHINE);
	const char *name = features__string(features, FEATURE_ARCH);

	if (name)
		return arch__by_name(name);
	return cursor__left(&machine) ? arch__by_elf_machine(cursor__u32(&machine)) : arch__of_host();
}

static void session__describe_machine(struct session *session)
{
	const struct reader *reader = session->reader;
	const char *release = features__string(&reader->features, FEATURE_OSRELEASE);

	session->arch = features__arch(&reader->features);
	if (release)
		objects__set_kernel_release(session->machine->objects, release);
	if (!reader->is_pipe) {
		objects__set_recording_time(session->machine->objects, reader->modified);
		objects__set_recording_path(session->machine->objects, reader->path);
	}
	if (!machine__expect_build_ids(session->machine, features__body(&reader->features, FEATURE_BUILD_ID)))
		session__skip_damaged(session, error__new("the list of build ids is cut short"));
	if (!machine__load_jit_files(session->machine, &reader->features))
		session__skip_damaged(session, error__new("the saved files of JITs are cut short"));
	if (reader->tracepoints)
		tracepoints__set_function_resolver(reader->tracepoints, name_kernel_function, session);
}

static const char *default_input(void)
{
	struct stat st;

	return !fstat(STDIN_FILENO, &st) && S_ISFIFO(st.st_mode) ? "-" : DEFAULT_DATA_FILE;
}

static struct error *session__open_reader(struct session *session)
{
	const struct session_config *config = session->config;
	struct reader *reader = &session->state->reader;
	struct error *err = reader__open(reader, config->input ?: default_input(), session->log);

	/* A pipe that a shell or a build system left on standard input is no recording. */
	if (err && !config->input && reader->is_empty && text__equals(reader->path, "-")) {
		error__delete(err);
		reader__exit(reader);
		err = reader__open(reader, DEFAULT_DATA_FILE, session->log);
	}
	if (err && err->errnum == ENOENT && !config->input)
		return error__hint(err, "'perf record' makes one, and -i names another file.");
	TRY(err);

	if (!config->force && !reader->is_pipe && reader->owner && reader->owner != geteuid())
		return error__hint(
			error__new("%s belongs to another user", reader__name(reader)),
			"A recording names the files that perf will open. If you trust it, pass -f.");
	session->reader = reader;
	session->evlist = &reader->evlist;
	return NULL;
}

struct error *session__open(const struct session_config *config, struct log *log, struct session **session)
{
	struct session *self __cleanup(session__putp) = NULL;

	TRY(session__create(config, log, &self));
	TRY(session__open_reader(self));
	TRY(session__set_up_filters(self));
	session__describe_machine(self);
	if (config->itrace.decodes == TRISTATE_ON)
		session__add_decoded_events(self);
	*session = take(self);
	return NULL;
}

struct error *session__new_live(const struct session_config *config, struct evlist *evlist, struct log *log,
				struct session **session)
{
	struct session *self __cleanup(session__putp) = NULL;
	struct utsname host;

	TRY(session__create(config, log, &self));
	self->evlist = evlist;
	self->arch = arch__of_host();
	objects__jit_files(self->machine->objects)->is_live = true;
	if (!uname(&host))
		objects__set_kernel_release(self->machine->objects, host.release);
	evlist__for_each(evsel, evlist) {
		if (evsel->format)
			tracepoints__set_function_resolver(evsel__tracepoints(evsel), name_kernel_function,
							   self);
	}
	TRY(session__set_up_filters(self));
	*session = take(self);
	return NULL;
}

void session__skip_damaged(struct session *session, struct error *why)
{
	session->stats.nr_damaged++;
	session->state->first_damage = error__first(session->state->first_damage, why);
}

/* A recorder's own count for each event covers what the LOST records tell, and what came after the last. */
u64 session__nr_lost(const struct session *session)
{
	u64 by_event = 0;

	vec__for_each(event, &session->stats.events)
		by_event += event->nr_lost;
	return max(by_event, session->stats.nr_lost) - session->stats.nr_lost_side_band;
}

static void session__warn_of_loss(struct session *session, u64 nr_lost)
{
	u64 nr_kept = session->stats.nr_by_type[PERF_RECORD_SAMPLE];
	bool is_live = !session->reader, has_rate = false;
	struct error *loss =
		error__new("%.2f%% of the samples were lost%s (%" PRIu64 " lost, %" PRIu64 " kept)",
			   100.0 * nr_lost / ((double)nr_lost + nr_kept), is_live ? "" : " while recording",
			   nr_lost, nr_kept);

	evlist__for_each(evsel, session->evlist)
		has_rate |= evsel->attr.freq;
	log__error(session->log, LOG_LEVEL_WARNING,
		   error__hint(loss, "%s larger rings (-m), or %s.", is_live ? "Use" : "Record with",
			       has_rate ? "a lower rate (-F)" : "fewer events (-e)"));
}

static void session__warn(struct session *session)
{
	const struct session_stats *stats = &session->stats;

	if (session__nr_lost(session))
		session__warn_of_loss(session, session__nr_lost(session));
	log__error(session->log, LOG_LEVEL_WARNING, side_band__explain_loss(stats->nr_lost_side_band));
	if (stats->nr_by_type[USER_RECORD_AUXTRACE] && !stats->nr_by_type[USER_RECORD_AUXTRACE_INFO])
		log__warning(session->log, "skipped a hardware trace that the recording does not describe");
	if (stats->nr_late)
		log__warning(session->log, "%" PRIu64 " record%s came too late to be put in time order",
			     stats->nr_late, text__plural(stats->nr_late));
	if (stats->nr_unknown_types)
		log__warning(session->log, "skipped %" PRIu64 " record%s of unknown type",
			     stats->nr_unknown_types, text__plural(stats->nr_unknown_types));
	if (stats->nr_unknown_ids)
		log__warning(session->log,
			     "skipped %" PRIu64 " sample%s of an event that the recording does not list",
			     stats->nr_unknown_ids, text__plural(stats->nr_unknown_ids));
	if (stats->nr_never_completed)
		log__warning(session->log, "the deferred user callchain of %" PRIu64 " sample%s never came",
			     stats->nr_never_completed, text__plural(stats->nr_never_completed));
}

struct error *session__conclude(struct session *session)
{
	u64 nr_damaged = session->stats.nr_damaged;
	struct error *skipped =
		error__prefix(take(session->state->first_damage), "skipped %" PRIu64 " damaged record%s",
			      nr_damaged, nr_damaged == 1 ? "" : "s; the first");
	struct error *ending = session->reader ? reader__verdict(session->reader) : NULL;

	session__tell_diagnosis(session);
	session__warn(session);
	if (session->state->traces.decoder)
		auxtrace__conclude(session->state->traces.decoder);
	if (!ending && session->stats.nr_unknown_ids &&
	    session->stats.nr_unknown_ids == session->stats.nr_by_type[PERF_RECORD_SAMPLE])
		ending = error__new("no sample belongs to an event that the recording lists");
	if (!ending)
		return skipped;
	log__error(session->log, LOG_LEVEL_ERROR, skipped);
	return ending;
}

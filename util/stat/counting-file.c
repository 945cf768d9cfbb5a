// SPDX-License-Identifier: GPL-2.0
#include "util/stat/counting-file.h"

#include "lib/text.h"
#include "util/data/host-write.h"
#include "util/machine/synth.h"

static struct error *counting_file__deliver(struct record_sink *sink, const void *records, size_t size)
{
	return writer__write(&container_of(sink, struct counting_file, sink)->writer, records, size);
}

/* One id is enough, since a count says where it is from. An event without descriptors needs one too. */
static void counting__assign_ids(struct counting *counting)
{
	struct evlist *evlist = &counting->config->evlist;

	evlist__for_each(evsel, evlist) {
		if (count_set__event(&counting->counts, evsel)->is_supported) {
			evlist__add_id(evlist, evsel, INT64_MAX - evsel->index);
			evsel->ids.nr = 1;
		}
	}
}

static bool evlist__spans_cgroups(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (!text__equals(evsel->request.cgroup ?: "", evlist__at(evlist, 0)->request.cgroup ?: ""))
			return true;
	}
	return false;
}

struct error *counting_file__begin(struct counting_file *file, struct counting *counting)
{
	struct evlist *evlist = &counting->config->evlist;
	struct synth synth __cleanup(
		synth__exit) = { .sink = &file->sink, .evlist = evlist, .log = counting->log };

	file->sink.deliver = counting_file__deliver;
	if (evlist__spans_cgroups(evlist))
		log__warning(
			counting->log,
			"a recording has no place for cgroups: 'perf stat report' will not tell them apart, in rows or in metrics");
	counting__assign_ids(counting);
	features__describe_host(&file->features, file->command_line);
	features__set(&file->features, FEATURE_STAT);
	TRY(features__describe_tracepoints(&file->features, evlist));
	TRY(writer__open(&file->writer, &(struct writer_config){ .path = file->path, .keep_old = true }));
	/* In a pipe, upstream's script takes an event with any sample_type for one that must have addresses.
	 */
	evlist__for_each(evsel, evlist) {
		if (file->writer.is_pipe)
			evsel->attr.sample_type = 0;
	}
	TRY(writer__begin(&file->writer, evlist, &file->features));
	TRY(synth__event_updates(&synth));
	TRY(synth__thread_map(&synth, &counting->scope.threads));
	TRY(synth__cpu_map(&synth, &counting->scope.cpus));
	stat_settings__put(&file->settings, &synth.pending);
	return synth__flush(&synth);
}

struct error *counting_file__add_round(struct counting_file *file, const struct counting *counting)
{
	struct outbuf round __outbuf = {};

	count_set__put_round(&counting->counts, file->settings.interval_ms, &round);
	TRY(writer__write(&file->writer, round.data, round.len));
	return counting->has_ended ? writer__finish(&file->writer, &file->features) :
				     writer__commit(&file->writer);
}

void counting_file__exit(struct counting_file *file)
{
	writer__exit(&file->writer);
	features__exit(&file->features);
}

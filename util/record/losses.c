// SPDX-License-Identifier: GPL-2.0
#include "util/record/losses.h"

#include "lib/clock.h"
#include "lib/file.h"
#include "util/data/marks.h"
#include "util/record/capture.h"
#include "util/symbol/jit-clock.h"

/* Reading /proc must not itself keep the rings full: the next time is at least this much later. */
#define MIN_RECOVERY_INTERVAL (200 * NSEC_PER_MSEC)
#define PAUSE_PER_RECOVERY 20

/* The kernel keeps to a frequency only roughly. */
#define RATE_TOLERANCE 1.1

static struct counter_value evsel__read_at(const struct evsel *evsel, const struct event_fd *descriptor)
{
	size_t room = evsel__read_size(evsel);
	void *bytes __free = xmalloc(room);
	ssize_t size = read(descriptor->fd, bytes, room);
	struct cursor in = cursor__over(bytes, max(size, 0));
	struct sample_read counters;

	sample_read__parse(&counters, &in, evsel->attr.read_format);
	for (u32 i = 0; !in.overrun && i < counters.nr; i++) {
		struct counter_value counter = sample_read__value(&counters, i);

		if (counter.id == descriptor->id)
			return counter;
	}
	return (struct counter_value){};
}

/* The most samples that a descriptor can have taken, at this count. */
static double capture__samples_due(const struct capture *capture, const struct evsel *evsel, u64 count)
{
	const struct perf_event_attr *attr = &evsel->attr;
	bool is_clock = attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
	u64 busy_time = is_clock ? count : clock__now() - capture->start_time;

	if (evsel__is_dummy(evsel) || !attr->sample_period)
		return 0;

	/* A BPF program writes samples without counting them. trace's event for that passes for a tracepoint.
	 */
	if (evsel__is_software(evsel, PERF_COUNT_SW_BPF_OUTPUT) ||
	    (attr->type == PERF_TYPE_TRACEPOINT && !count))
		return (double)UINT64_MAX;
	if (!attr->freq)
		return (double)count / (double)attr->sample_period + 1;
	return RATE_TOLERANCE * (double)attr->sample_freq * (double)busy_time / NSEC_PER_SEC + 1;
}

static void put_loss(struct evsel *evsel, u64 event_id, u64 nr, u16 mark, struct outbuf *out)
{
	size_t start = out->len;
	struct perf_event_header header;

	if (!nr)
		return;
	lost_record__put(&(struct lost_record){ .nr = nr }, PERF_RECORD_LOST_SAMPLES,
			 &(struct sample){ .evsel = evsel, .id = event_id }, out);
	memcpy(&header, out->data + start, sizeof(header));
	header.misc |= mark;
	memcpy(out->data + start, &header, sizeof(header));
}

/* Puts a record for the side-band that is newly known to be lost, and returns all that the tracker has lost.
 */
static u64 capture__count_side_band(struct capture *capture, struct outbuf *out)
{
	struct evsel *tracker = evlist__tracker(capture->evlist);
	u64 nr_lost = 0, nr_side_band = 0;

	vec__for_each(each, &tracker->fds) {
		struct counter_value counter = evsel__read_at(tracker, each);

		nr_lost += counter.lost;
		nr_side_band += (u64)max(
			(double)counter.lost - capture__samples_due(capture, tracker, counter.value), 0);
	}
	if (nr_side_band > capture->losses.nr_side_band) {
		put_loss(tracker, tracker->fds.at[0].id, nr_side_band - capture->losses.nr_side_band,
			 MISC_LOST_SIDE_BAND, out);
		capture->losses.nr_side_band = nr_side_band;
	}
	return nr_lost;
}

/* The records get the present time, so that they come after those that are still to be put in order. */
static struct error *capture__describe_tasks_again(struct capture *capture, struct synth *synth)
{
	struct thread_map processes __cleanup(thread_map__exit) = {};
	const struct evsel *tracker = evlist__tracker(capture->evlist);
	struct clock_reading now;

	if (capture->config->sampling.omits.tasks || !clock_reading__take(&now, tracker))
		return NULL;
	synth->time = now.recording;
	thread_map__for_each(thread, &capture->scope.threads)
		thread_map__add(&processes, thread->pid, thread->tid);
	if (tracker->attr.inherit)
		thread_map__add_descendants(&processes);
	return synth__tasks(synth, &processes);
}

/* Without a count, a full ring is the only sign. One too small for a record of the largest size always looks
 * full. */
static bool capture__must_assume_loss(const struct capture *capture)
{
	return !(evlist__tracker(capture->evlist)->attr.read_format & PERF_FORMAT_LOST) &&
	       capture->rings.size > 2 * (size_t)RECORD_MAX_SIZE;
}

struct error *capture__recover(struct capture *capture)
{
	struct losses *losses = &capture->losses;
	struct synth synth __cleanup(synth__exit) = {};
	u64 start, cpu_start, nr_lost;

	losses->is_pending |= atomic_exchange(&capture->rings.has_run_full, false);
	losses->has_overflowed |= losses->is_pending;
	if (!losses->is_pending || (start = clock__now()) < losses->next_recovery)
		return NULL;

	losses->is_pending = false;
	cpu_start = clock__nsec(CLOCK_THREAD_CPUTIME_ID);
	synth = capture__synth(capture);
	nr_lost = capture__count_side_band(capture, &synth.pending);
	TRY(synth__flush(&synth));

	/* A false alarm must not put off the recovery from a real loss, least of all on a busy machine. */
	if (nr_lost <= losses->nr_of_tracker && !capture__must_assume_loss(capture)) {
		losses->next_recovery =
			start + PAUSE_PER_RECOVERY * (clock__nsec(CLOCK_THREAD_CPUTIME_ID) - cpu_start);
		return NULL;
	}
	TRY(capture__describe_tasks_again(capture, &synth));
	losses->nr_of_tracker = nr_lost;
	losses->next_recovery =
		clock__now() + max(MIN_RECOVERY_INTERVAL, PAUSE_PER_RECOVERY * (clock__now() - start));
	return NULL;
}

struct error *capture__count_losses(struct capture *capture)
{
	struct synth synth __cleanup(synth__exit) = capture__synth(capture);
	u64 nr_side_band;

	capture__count_side_band(capture, &synth.pending);
	nr_side_band = capture->losses.nr_side_band;
	evlist__for_each(evsel, capture->evlist) {
		vec__for_each(each, &evsel->fds) {
			u64 nr = evsel__read_at(evsel, each).lost,
			    nr_told = evsel->attr.task ? min(nr, nr_side_band) : 0;

			nr_side_band -= nr_told;
			capture->losses.nr_samples += nr - nr_told;

			/* These totals would blame the last of several files for what all of them have lost.
			 */
			if (!capture->is_split)
				put_loss(evsel, each->id, nr - nr_told, 0, &synth.pending);
		}
	}
	return synth__flush(&synth);
}

// SPDX-License-Identifier: GPL-2.0
/* The table of record types, and the printers of those that the kernel writes. */
#include "util/ui/dump/record.h"

#include <sys/mman.h>

#include "lib/names.h"
#include "util/ui/dump/dump.h"
#include "util/ui/dump/fields.h"

#define NAMESPACES_PER_LINE 4
#define POKED_BYTES_PER_LINE 16

static const char *const namespaces[] = { "net", "uts", "ipc", "pid", "user", "mnt", "cgroup" };

/* By bit: truncated, overwritten, partial, collided. */
static const char *const aux_flags[] = { "T", "O", "P", "C" };

/* Takes the result of a parser, and tells whether there is anything to print. */
static bool record_view__parsed(struct record_view *view, struct error *err)
{
	if (error__discard(err))
		cursor__fail(&view->in);
	return !view->in.overrun;
}

static void print_last_string(const char *text, struct outbuf *out)
{
	outbuf__escaped(out, text);
	outbuf__putc(out, '\n');
}

static void print_mmap(struct record_view *view)
{
	struct outbuf *out = view->out;
	struct mmap_record map;

	if (!record_view__parsed(view, mmap_record__parse(&map, view->rec)))
		return;
	outbuf__printf(out, " %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64, map.pid, map.tid, map.start,
		       map.len, map.pgoff);
	if (view->rec->type == PERF_RECORD_MMAP) {
		outbuf__puts(out, map.prot & PROT_EXEC ? "]: x " : "]: r ");
	} else {
		if (view->rec->misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
			outbuf__printf(out, " <%s>]: ", build_id__text(&map.build_id).hex);
		else
			outbuf__printf(out, " %02x:%02x %" PRIu64 " %" PRIu64 "]: ", map.inode.major,
				       map.inode.minor, map.inode.inode, map.inode.generation);
		mapping__print_access(map.prot, map.flags, out);
	}
	print_last_string(map.path, out);
}

void mapping__print_access(u32 prot, u32 flags, struct outbuf *out)
{
	outbuf__printf(out, "%c%c%c%c ", prot & PROT_READ ? 'r' : '-', prot & PROT_WRITE ? 'w' : '-',
		       prot & PROT_EXEC ? 'x' : '-', flags & MAP_SHARED ? 's' : 'p');
}

static void print_lost(struct record_view *view)
{
	struct lost_record lost;

	if (!record_view__parsed(view, lost_record__parse(&lost, view->rec)))
		return;
	if (view->rec->type == PERF_RECORD_LOST_SAMPLES)
		outbuf__printf(view->out, ": id:%" PRIu64 ": lost samples :%" PRIu64 "%s\n",
			       view->id ? view->id->id : 0, lost.nr,
			       view->rec->misc & MISC_LOST_TO_FILTER ? " (BPF)" : "");
	else if (view->session)
		outbuf__printf(view->out, ": id:%" PRIu64 ": lost:%" PRIu64 "\n", lost.id, lost.nr);
	else
		outbuf__printf(view->out, " lost %" PRIu64 "\n", lost.nr);
}

static void print_comm(struct record_view *view)
{
	struct comm_record comm;

	if (!record_view__parsed(view, comm_record__parse(&comm, view->rec)))
		return;
	outbuf__puts(view->out, comm.exec ? " exec: " : ": ");
	outbuf__escaped(view->out, comm.comm);
	outbuf__printf(view->out, ":%d/%d\n", comm.pid, comm.tid);
}

static void print_task(struct record_view *view)
{
	struct task_record task;

	if (record_view__parsed(view, task_record__parse(&task, view->rec)))
		outbuf__printf(view->out, "(%d:%d):(%d:%d)\n", task.pid, task.tid, task.ppid, task.ptid);
}

static void print_throttle(struct record_view *view)
{
	u64 time = cursor__u64(&view->in), id = cursor__u64(&view->in), stream = cursor__u64(&view->in);

	outbuf__printf(view->out, ": time:%" PRIu64 " id:%" PRIu64 " stream_id:%" PRIu64 "\n", time, id,
		       stream);
}

static void print_read_value(struct record_view *view, const struct sample_read *read, u32 index)
{
	struct counter_value counter = sample_read__value(read, index);
	struct outbuf *out = view->out;

	if (index)
		outbuf__printf(out, "... value        : %" PRIu64 "\n", counter.value);
	if (read->format & PERF_FORMAT_ID)
		outbuf__printf(out, "... id           : %" PRIu64 "\n", counter.id);
	if (read->format & PERF_FORMAT_LOST)
		outbuf__printf(out, "... lost         : %" PRIu64 "\n", counter.lost);
}

static void print_read(struct record_view *view)
{
	const struct evsel *evsel = view->id ? view->id->evsel : NULL;
	s32 pid = (s32)cursor__u32(&view->in), tid = (s32)cursor__u32(&view->in);
	struct outbuf *out = view->out;
	struct sample_read read = {};

	sample_read__parse(&read, &view->in, evsel ? evsel->attr.read_format : 0);
	if (view->in.overrun)
		return;
	outbuf__printf(out, ": %d %d %s %" PRIu64 "\n", pid, tid, evsel ? evsel->name : "unknown",
		       read.nr ? sample_read__value(&read, 0).value : 0);
	if (read.format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		outbuf__printf(out, "... time enabled : %" PRIu64 "\n", read.time_enabled);
	if (read.format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		outbuf__printf(out, "... time running : %" PRIu64 "\n", read.time_running);
	for (u32 i = 0; i < read.nr; i++)
		print_read_value(view, &read, i);
}

static void print_aux(struct record_view *view)
{
	u64 offset = cursor__u64(&view->in), size = cursor__u64(&view->in), flags = cursor__u64(&view->in);

	outbuf__printf(view->out, " offset: %#" PRIx64 " size: %#" PRIx64 " flags: %#" PRIx64 " [", offset,
		       size, flags);
	names__print_bits(NAMES(aux_flags), flags, "", view->out);
	outbuf__puts(view->out, "]\n");
}

static void print_itrace_start(struct record_view *view)
{
	u32 pid = cursor__u32(&view->in), tid = cursor__u32(&view->in);

	outbuf__printf(view->out, " pid: %u tid: %u\n", pid, tid);
}

static void print_switch(struct record_view *view)
{
	struct switch_record change;

	if (!record_view__parsed(view, switch_record__parse(&change, view->rec)))
		return;
	outbuf__puts(view->out, !change.out	 ? " IN         " :
				change.preempted ? " OUT preempt" :
						   " OUT        ");
	if (view->rec->type == PERF_RECORD_SWITCH_CPU_WIDE)
		outbuf__printf(view->out, "  %s pid/tid: %5d/%-5d", change.out ? "next" : "prev",
			       change.other_pid, change.other_tid);
	outbuf__putc(view->out, '\n');
}

static void print_namespaces(struct record_view *view)
{
	struct cursor *in = &view->in;
	s32 pid = (s32)cursor__u32(in), tid = (s32)cursor__u32(in);
	u64 nr = cursor__u64(in);

	outbuf__printf(view->out, " %d/%d - nr_namespaces: %" PRIu64 "\n\t\t[", pid, tid, nr);
	for (u64 i = 0; cursor__has_more(in, i, nr); i++) {
		u64 device = cursor__u64(in), inode = cursor__u64(in);

		if (i)
			outbuf__puts(view->out, i % NAMESPACES_PER_LINE ? ", " : ", \n\t\t ");
		outbuf__printf(view->out, "%" PRIu64 "/%s: %" PRIu64 "/%#" PRIx64, i,
			       names__find(NAMES(namespaces), i, "UNKNOWN"), device, inode);
	}
	outbuf__puts(view->out, "]\n");
}

static void print_ksymbol(struct record_view *view)
{
	struct ksymbol_record ksymbol;

	if (!record_view__parsed(view, ksymbol_record__parse(&ksymbol, view->rec)))
		return;
	outbuf__printf(view->out, " addr %" PRIx64 " len %u type %u flags 0x%x name ", ksymbol.start,
		       ksymbol.len, ksymbol.kind, ksymbol.flags);
	print_last_string(ksymbol.name, view->out);
}

static void print_bpf_event(struct record_view *view)
{
	u16 kind = cursor__u16(&view->in), flags = cursor__u16(&view->in);

	outbuf__printf(view->out, " type %u, flags %u, id %u\n", kind, flags, cursor__u32(&view->in));
}

static void print_cgroup(struct record_view *view)
{
	struct cgroup_record cgroup;

	if (!record_view__parsed(view, cgroup_record__parse(&cgroup, view->rec)))
		return;
	outbuf__printf(view->out, " cgroup: %" PRIu64 " ", cgroup.id);
	print_last_string(cgroup.path, view->out);
}

static void print_poked_bytes(struct record_view *view, const char *label, u16 len)
{
	for (u64 i = 0; cursor__has_more(&view->in, i, len); i++) {
		if (i % POKED_BYTES_PER_LINE == 0)
			outbuf__printf(view->out, "\n            %s bytes:", label);
		outbuf__printf(view->out, " %02x", cursor__u8(&view->in));
	}
}

static void print_text_poke(struct record_view *view)
{
	u64 address = cursor__u64(&view->in);
	u16 old_len = cursor__u16(&view->in), new_len = cursor__u16(&view->in);

	outbuf__printf(view->out, " %" PRIx64 " old len %u new len %u", address, old_len, new_len);
	print_poked_bytes(view, "Old", old_len);
	print_poked_bytes(view, "New", new_len);
	outbuf__putc(view->out, '\n');
}

static void print_hardware_id(struct record_view *view)
{
	outbuf__printf(view->out, " hw_id: %#" PRIx64 "\n", cursor__u64(&view->in));
}

static void print_deferred_callchain(struct record_view *view)
{
	struct deferred_record deferred;

	if (!record_view__parsed(view, deferred_record__parse(&deferred, view->rec)))
		return;
	outbuf__printf(view->out, "(IP, 0x%x): %d/%d: %#" PRIx64 "\n", view->rec->misc,
		       view->id ? view->id->pid : -1, view->id ? view->id->tid : -1, deferred.cookie);
	callchain__dump(&deferred.callchain, view->out);
}

/* A type without a row has nothing to show but its name. */
static record_printer *const printers[NR_RECORD_TYPES] = {
	[PERF_RECORD_MMAP] = print_mmap,
	[PERF_RECORD_LOST] = print_lost,
	[PERF_RECORD_COMM] = print_comm,
	[PERF_RECORD_EXIT] = print_task,
	[PERF_RECORD_THROTTLE] = print_throttle,
	[PERF_RECORD_UNTHROTTLE] = print_throttle,
	[PERF_RECORD_FORK] = print_task,
	[PERF_RECORD_READ] = print_read,
	[PERF_RECORD_MMAP2] = print_mmap,
	[PERF_RECORD_AUX] = print_aux,
	[PERF_RECORD_ITRACE_START] = print_itrace_start,
	[PERF_RECORD_LOST_SAMPLES] = print_lost,
	[PERF_RECORD_SWITCH] = print_switch,
	[PERF_RECORD_SWITCH_CPU_WIDE] = print_switch,
	[PERF_RECORD_NAMESPACES] = print_namespaces,
	[PERF_RECORD_KSYMBOL] = print_ksymbol,
	[PERF_RECORD_BPF_EVENT] = print_bpf_event,
	[PERF_RECORD_CGROUP] = print_cgroup,
	[PERF_RECORD_TEXT_POKE] = print_text_poke,
	[PERF_RECORD_AUX_OUTPUT_HW_ID] = print_hardware_id,
	[KERNEL_RECORD_CALLCHAIN_DEFERRED] = print_deferred_callchain,
	[USER_RECORD_HEADER_ATTR] = record__print_attr,
	[USER_RECORD_HEADER_EVENT_TYPE] = record__print_event_type,
	[USER_RECORD_HEADER_TRACING_DATA] = record__print_tracing_data,
	[USER_RECORD_HEADER_BUILD_ID] = record__print_build_id,
	[USER_RECORD_ID_INDEX] = record__print_id_index,
	[USER_RECORD_AUXTRACE_INFO] = record__print_auxtrace_info,
	[USER_RECORD_AUXTRACE] = record__print_auxtrace,
	[USER_RECORD_AUXTRACE_ERROR] = record__print_auxtrace_error,
	[USER_RECORD_THREAD_MAP] = record__print_thread_map,
	[USER_RECORD_CPU_MAP] = record__print_cpu_map,
	[USER_RECORD_STAT_CONFIG] = record__print_stat_config,
	[USER_RECORD_STAT] = record__print_stat,
	[USER_RECORD_STAT_ROUND] = record__print_stat_round,
	[USER_RECORD_EVENT_UPDATE] = record__print_event_update,
	[USER_RECORD_TIME_CONV] = record__print_time_conv,
	[USER_RECORD_HEADER_FEATURE] = record__print_feature,
	[USER_RECORD_BPF_METADATA] = record__print_bpf_metadata,
	[USER_RECORD_SCHEDSTAT_CPU] = record__print_schedstat_cpu,
	[USER_RECORD_SCHEDSTAT_DOMAIN] = record__print_schedstat_domain,
};

bool record__dump(const struct record *rec, const struct sample *id, struct session *session,
		  struct outbuf *out)
{
	const char *name = record_type__name(rec->type);
	struct outbuf text __outbuf = {};
	struct record_view view = { rec, record__body(rec), id, session, &text };

	if (!name)
		outbuf__printf(&text, " type: %u\n", rec->type);
	else if (printers[rec->type])
		printers[rec->type](&view);
	else
		outbuf__putc(&text, '\n');

	outbuf__puts(out, "PERF_RECORD_");
	outbuf__puts(out, name ?: "UNKNOWN");
	outbuf__puts(out, view.in.overrun ? ": damaged\n" : outbuf__str(&text));
	return !view.in.overrun;
}

void record__print(const struct record *rec, const struct sample *id, struct outbuf *out)
{
	record__dump(rec, id, NULL, out);
}

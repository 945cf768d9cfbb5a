// SPDX-License-Identifier: GPL-2.0
#include "util/ui/config/keys.h"

#include <fnmatch.h>

#include "lib/suggest.h"
#include "lib/text.h"

/*
 * All of upstream's keys, and ours. Which of them perf uses follows from the SETTING() rows of the option
 * tables.
 */
static const char *const known_keys[] = {
	/* clang-format off */
	"annotate.addr2line", "annotate.demangle", "annotate.demangle_kernel",
	"annotate.disassembler_style", "annotate.disassemblers", "annotate.hide_src_code",
	"annotate.jump_arrows", "annotate.objdump", "annotate.offset_level", "annotate.show_linenr",
	"annotate.show_nr_jumps", "annotate.show_nr_samples", "annotate.show_total_period",
	"annotate.use_offset", "auxtrace.dumpdir", "buildid-cache.debuginfod", "buildid.dir",
	"buildid.max-size",
	"call-graph.dump-size", "call-graph.order", "call-graph.print-limit", "call-graph.print-type",
	"call-graph.record-mode", "call-graph.sort-key", "call-graph.threshold", "color.ui", "colors.addr",
	"colors.jump_arrows", "colors.medium", "colors.normal", "colors.root", "colors.selected",
	"colors.top", "convert.queue-size", "core.addr2line-disable-warn", "core.addr2line-timeout",
	"core.pager", "core.proc-map-timeout", "daemon.base", "diff.compute", "diff.order", "ftrace.tracer",
	"gtk.annotate", "gtk.report", "gtk.top", "help.autocorrect", "help.format", "hist.percentage",
	"intel-pt.all-switch-events", "intel-pt.cache-divisor", "intel-pt.max-loops",
	"intel-pt.mispred-all", "itrace.debug-log-buffer-size", "kmem.default", "pager.annotate",
	"pager.buildid-cache", "pager.buildid-list", "pager.diff", "pager.list",
	"pager.report", "pager.sched", "pager.script", "record.aio", "record.build-id", "record.call-graph",
	"record.debuginfod", "report.children", "report.group", "report.percent-limit", "report.queue-size",
	"report.skip-empty", "report.sort_order", "samples.context", "stat.big-num",
	"stat.bpf-counter-events", "stat.no-csv-summary", "top.call-graph", "top.children",
	"trace.add_events", "trace.args_alignment", "trace.no_inherit", "trace.show_arg_names",
	"trace.show_duration", "trace.show_prefix", "trace.show_timestamp", "trace.show_zeros",
	"trace.tracepoint_beautifiers", "tui.annotate", "tui.report", "tui.top", "ui.show-headers",
	/* clang-format on */
};

/* In these sections, the user chooses the names of the keys. */
static const char *const known_patterns[] = { "alias.*", "man.*", "scripts.*", "session-*.run" };

void config__add_known_keys(struct config *config)
{
	array__for_each(key, known_keys)
		config__set(config, *key, NULL, NULL);
}

static bool config_key__is_known(const char *key)
{
	array__for_each(known, known_keys) {
		if (config_key__equals(*known, key))
			return true;
	}
	array__for_each(pattern, known_patterns) {
		if (!fnmatch(*pattern, key, FNM_CASEFOLD))
			return true;
	}
	return false;
}

static struct suggestion suggest_key(const char *typed)
{
	struct suggestion suggestion = { .typed = typed };

	array__for_each(known, known_keys)
		suggestion__consider(&suggestion, *known);
	return suggestion;
}

struct error *setting__explain_unused(const struct setting *setting)
{
	struct suggestion suggestion = suggest_key(setting->key);

	if (config_key__is_known(setting->key))
		return setting__prefix_error(
			setting, error__new("this key of upstream's is not supported, and has no effect"));
	return suggestion__hint(
		&suggestion, "",
		setting__prefix_error(setting, error__new("this key is unknown, and has no effect")));
}

/* A setting that turns off a feature that we lack needs no warning. */
static bool setting__is_off(const struct setting *setting)
{
	bool is_on;

	return text__to_bool(setting->value, &is_on) && !is_on;
}

void config__warn_of_unused(const struct config *config, const char *section, struct log *log)
{
	vec__for_each(setting, &config->settings) {
		char *own __free = xstrndup(setting->key, strcspn(setting->key, "."));
		bool is_known = config_key__is_known(setting->key);

		if (setting->is_used || (is_known && setting__is_off(setting)))
			continue;
		if (config_key__equals(own, section) || (!is_known && suggest_key(setting->key).best))
			log__error(log, LOG_LEVEL_WARNING, setting__explain_unused(setting));
	}
}

// SPDX-License-Identifier: GPL-2.0
#include "util/hist/sites.h"

#include "lib/file.h"
#include "util/hist/profile.h"
#include "util/session/named-frames.h"

/* What starts an identity; that of a function starts with its object. */
enum { INLINED_IDENTITY = 1, INSTRUCTION_IDENTITY, LINE_IDENTITY };

void sites__init(struct sites *sites, u32 nr_site_keys)
{
	*sites = (struct sites){ .identities.width = 3, .places.width = nr_site_keys };
}

void sites__exit(struct sites *sites)
{
	vec__exit(&sites->all);
	vec__exit(&sites->by_frame);
	tuples__exit(&sites->identities);
	tuples__exit(&sites->places);
	strpool__exit(&sites->names);
	intmap__exit(&sites->inlined_names);
}

static u32 identify(struct sites *sites, u64 kind, u64 first, u64 second)
{
	return tuples__id(&sites->identities, (u64[]){ kind, first, second });
}

static u32 function_of(struct sites *sites, const struct site *site)
{
	return identify(sites, (uintptr_t)site->object, site->symbol ? site->symbol->start : site->offset,
			site->inlined ? (uintptr_t)site->name : !!site->symbol);
}

u32 sites__instruction(struct sites *sites, const struct site *site)
{
	return identify(sites, INSTRUCTION_IDENTITY, site->function, site->offset);
}

static u32 label_of(struct sites *sites, const struct site *site, enum call_key key)
{
	u32 label = site->function;

	if (key == CALL_KEY_ADDRESS)
		return sites__instruction(sites, site);

	/* An inlined function is one line, wherever it was inlined. */
	if (site->inlined)
		label = identify(sites, INLINED_IDENTITY, (uintptr_t)site->name, 0);
	if (key == CALL_KEY_SRCLINE && site->file)
		label = identify(sites, LINE_IDENTITY, (uintptr_t)strpool__intern(&sites->names, site->file),
				 (u64)label << 32 | site->line);
	return label;
}

static u32 place_of(struct profile *profile, const struct site *site)
{
	u64 values[MAX_SITE_KEYS];

	vec__for_each(key, &profile->layout.site_keys)
		values[(*key)->slot] = (*key)->of_site(profile, site);
	return tuples__id(&profile->sites.places, values);
}

/* A template's name can take kilobytes, and comes again with every place where it was inlined. */
static const char *intern_inlined_name(struct sites *sites, const char *name)
{
	const char *interned = intmap__find(&sites->inlined_names, (uintptr_t)name);

	if (!interned) {
		interned = strpool__intern(&sites->names, name);
		intmap__set(&sites->inlined_names, (uintptr_t)name, (char *)interned);
	}
	return interned;
}

static u32 add_site(struct profile *profile, struct site site, struct named_frame named)
{
	struct sites *sites = &profile->sites;

	site.name = named.is_inlined ? intern_inlined_name(sites, named.name ?: "??") : named.name;
	site.inlined = named.is_inlined;
	site.file = named.file;
	site.line = named.line;
	site.function = function_of(sites, &site);
	site.label = label_of(sites, &site, profile->config->call_graph.key);
	site.place = place_of(profile, &site);
	vec__push(&sites->all, site);
	return sites->all.nr - 1;
}

static struct site site_of_frame(struct frames *frames, u32 id)
{
	const struct frame *frame = frames__frame(frames, id);
	struct site site = {
		.frame = id,
		.object = frame->map ? frame->map->object : NULL,
		.symbol = frames__symbol(frames, frame->location),
		.in_kernel = frame->cpumode == PERF_RECORD_MISC_KERNEL ||
			     frame->cpumode == PERF_RECORD_MISC_GUEST_KERNEL,
		.in_guest = frame->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
			    frame->cpumode == PERF_RECORD_MISC_GUEST_USER,
		.address = frame__shown_address(frame),
	};

	site.name = site.symbol ? site.symbol->name : NULL;
	site.offset = frame->map ? map__offset(frame->map, site.address) : site.address;
	return site;
}

bool site__matches(const struct site *site, const struct hist_config *config)
{
	return !config->symbol_filter || (site->name && strstr(site->name, config->symbol_filter));
}

static struct frame_sites work_out(struct profile *profile, u32 id)
{
	struct frames *frames = profile->frames;
	struct frame_sites result = { .known = true, .nr = 1 };
	struct site site = site_of_frame(frames, id);
	struct naming naming = { .inlines = profile->inlines, .lines = profile->detail == DETAIL_LINES };
	struct named_frames names = frames__name(frames, id, naming);

	result.hidden = filter__hides_frame(&profile->config->filter, frames, id);

	/* Entries without a symbol cannot be chosen by it, so their samples are. */
	if (!site__matches(&site, profile->config) && !layout__find(&profile->layout, "symbol"))
		result.hidden = true;

	result.own = result.first = add_site(profile, site, named_frames__collapse(&names));
	if (!site.symbol && profile->config->hide_unresolved) {
		result.nr = 0;
	} else if (names.nr > 1) {
		result.first++;
		result.nr = names.nr;
		for (u32 level = names.nr; level--;)
			add_site(profile, site, named_frames__at(&names, level));
	}
	return result;
}

struct frame_sites profile__frame_sites(struct profile *profile, u32 frame)
{
	struct frame_sites *sites = vec__slot(&profile->sites.by_frame, frame);

	if (unlikely(!sites->known))
		*sites = work_out(profile, frame);
	return *sites;
}

void site__print_name(const struct site *site, struct outbuf *out)
{
	outbuf__puts(out, site->name);
	if (site->inlined)
		outbuf__puts(out, " (inlined)");
}

bool site__print_line(const struct site *site, const struct hist_config *config, struct outbuf *out)
{
	if (!site->file)
		return false;
	outbuf__puts(out, config->full_source_path ? site->file : path__basename(site->file));
	outbuf__putc(out, ':');
	outbuf__unsigned(out, site->line, 0);
	return true;
}

void site__print_label(const struct site *site, const struct hist_config *config, struct outbuf *out)
{
	enum call_key key = config->call_graph.key;

	if (!site->name) {
		outbuf__puts(out, site->address ? "0x" : "");
		outbuf__hex(out, site->address, 0);
		return;
	}
	if (key == CALL_KEY_FUNCTION) {
		site__print_name(site, out);
		return;
	}

	outbuf__puts(out, site->name);
	outbuf__putc(out, ' ');
	if (!site__print_line(site, config, out)) {
		if (key == CALL_KEY_ADDRESS && site->symbol)
			outbuf__printf(out, "+%" PRIu64, site->offset - site->symbol->start);
		else
			outbuf__puts(out, "??:0");
	}
	if (site->inlined)
		outbuf__puts(out, " (inlined)");
}

static u32 object_rank(const struct site *site)
{
	return site->object ? site->object->id + 1 : 0;
}

int site__compare_labels(const struct site *a, const struct site *b)
{
	if (a->inlined != b->inlined)
		return a->inlined ? -1 : 1;
	if (a->inlined && a->name != b->name)
		return strcmp(b->name, a->name);
	return COMPARE(object_rank(b), object_rank(a)) ?:
		       COMPARE(b->offset, a->offset)   ?:
							 COMPARE(a->label, b->label);
}

// SPDX-License-Identifier: GPL-2.0
/* The measures of memory accesses, metrics and blocks. */
#include "lib/text.h"
#include "tests/hardware/hardware.h"
#include "tests/workloads/known.h"

static struct error *percentage(u64 nr_right, u64 nr, const char *what, double *value, struct outbuf *remark)
{
	if (nr < MIN_OBSERVATIONS)
		return error__new("only %" PRIu64 " %s", nr, what);
	*value = 100 * (double)nr_right / (double)nr;
	outbuf__printf(remark, "%" PRIu64 " %s", nr, what);
	return NULL;
}

/* A line is "DATA CODE FUNCTION". IBS also samples operations that have no data. */
static struct error *reduce_load_addresses(const struct evidence *evidence, double *value,
					   struct outbuf *remark)
{
	string_vec lines __cleanup(string_vec__exit) = {};
	u64 nr = 0, nr_right = 0;

	text__split(evidence->text, "\n", &lines);
	vec__for_each(line, &lines) {
		u64 address = strtoull(*line, NULL, 16);

		if (address && text__ends_with(*line, " known_loads")) {
			nr++;
			nr_right += address - KNOWN_BUFFER < KNOWN_BUFFER_SIZE;
		}
	}
	return percentage(nr_right, nr, "loads", value, remark);
}

const struct hardware_measure measure_load_addresses = { "addr,ip,sym", reduce_load_addresses,
							 "mem -t load record -q -N" };

/* A row ends with ",VALUE,LABEL". Of several kinds of core, the one that counted most decides. */
static struct error *reduce_metric(const struct evidence *evidence, double *value, struct outbuf *remark)
{
	string_vec rows __cleanup(string_vec__exit) = {};
	double most = 0;

	text__split(evidence->text, "\n", &rows);
	vec__for_each(row, &rows) {
		string_vec cells __cleanup(string_vec__exit) = {};
		double count;

		text__split(*row, ",", &cells);
		if (!text__ends_with(*row, ",") && cells.nr > 2 && text__to_double(cells.at[0], &count) &&
		    count > most && text__to_double(cells.at[cells.nr - 2], value))
			most = count;
	}
	outbuf__printf(remark, "from a count of %.0f", most);
	return most > 0 ? NULL : error__new("no metric was printed");
}

const struct hardware_measure measure_metric = { NULL, reduce_metric };

static struct error *reduce_blocks(const struct evidence *evidence, double *value, struct outbuf *remark)
{
	string_vec lines __cleanup(string_vec__exit) = {};
	u64 nr = 0, nr_wrong = 0;

	text__split(evidence->text, "\n", &lines);
	vec__for_each(line, &lines) {
		nr += !!strstr(*line, "\t#");
		nr_wrong += text__starts_with(*line, "mismatch") || text__starts_with(*line, "...");
	}
	return percentage(nr - min(nr_wrong, nr), nr, "blocks", value, remark);
}

const struct hardware_measure measure_blocks = { "brstackinsn", reduce_blocks };

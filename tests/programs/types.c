// SPDX-License-Identifier: GPL-2.0
/* Variables of many types, for tests/unit/dwarf-types.c. */
typedef unsigned short port_t;
enum color { RED = -1, GREEN };
struct elsewhere;

struct node {
	char tag;
	volatile long count;
	unsigned int low : 3, middle : 9;
	int high : 20;
	union {
		port_t port;
		float ratio;
	};
	struct {
		short x, y;
	} grid[2][3];
	const struct node *next;
	enum color color;
	struct elsewhere *opaque;
};

struct node nodes[4];

int main(void)
{
	static volatile int nr_calls;

	return nr_calls++ + nodes[1].tag;
}

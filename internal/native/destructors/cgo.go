//go:build cgo && linux && (amd64 || arm64)

package destructors

/*
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>

static void hb_finish(uintptr_t address) {
	Dl_info info;
	struct link_map *map;
	void (**destructors)(void) = 0;
	size_t n = 0;
	if (!dladdr1((void *)address, &info, (void **)&map, RTLD_DL_LINKMAP))
		return;
	for (const ElfW(Dyn) *d = map->l_ld; d->d_tag != DT_NULL; d++) {
		if (d->d_tag == DT_FINI_ARRAY)
			destructors = (void (**)(void))(map->l_addr + d->d_un.d_ptr);
		if (d->d_tag == DT_FINI_ARRAYSZ)
			n = d->d_un.d_val / sizeof *destructors;
	}
	while (n > 0)
		destructors[--n]();
}
*/
import "C"

import "github.com/hpcbench/hpcbench/native"

// Run runs the destructors of the file that holds a symbol, and with them the
// functions that the file gave to atexit. Nothing may call into the file afterwards.
func Run(s native.Symbol) { C.hb_finish(C.uintptr_t(s)) }

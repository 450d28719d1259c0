//go:build cgo && linux && (amd64 || arm64)

#include <stdint.h>

/* Entry point i is a landing pad for indirect branches, a load of i as the
 * fifth argument, and a jump to Go. Each takes 16 bytes. The table is in the
 * program's text, so no page is ever both writable and executable. */
#if defined(__x86_64__)
#define ENTRY "endbr64\n mov $hb_slot, %r8d\n jmp hb_dispatch\n"
#define DISPATCH "jmp hbCallback@PLT\n"
#else
#define ENTRY "hint 34\n mov w4, #hb_slot\n b hb_dispatch\n"
#define DISPATCH "b hbCallback\n"
#endif

__asm__(".pushsection .text\n"
	"hb_dispatch:\n" DISPATCH
	".balign 16\n"
	"hb_entries:\n"
	".set hb_slot, 0\n"
	".rept 16384\n" ENTRY
	".balign 16\n"
	".set hb_slot, hb_slot + 1\n"
	".endr\n"
	".popsection\n");

extern const char hb_entries[] __attribute__((visibility("hidden")));

uintptr_t hb_entry(int slot) { return (uintptr_t)hb_entries + 16 * slot; }

/* Channels and program-scope pipes are parsed as variables. Calls of these functions mark their
 * uses for the analysis of access. */
#define __kb_cp __attribute__((annotate("kb:channel")))
#define __kb_ch extern __constant __kb_cp
#define __kp __kb_ch
void __kb_channel_read(size_t);
void __kb_channel_write(size_t);
/* Whether a transfer that does not block succeeds. It must not look like a constant. */
bool __kb_succeeds(void);
#define __kb_read(c) (__kb_channel_read(sizeof(c)), (c))
#define __kb_write(c, ...) (__kb_channel_write(sizeof(c)), (void)(__VA_ARGS__))

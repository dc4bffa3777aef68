// Lets the image's nft 1.0.6 work on a node where nft 1.1.2 or later has made a set.
//
// nft stores a description of each set's key in the kernel, and reads those of all tables before
// most commands. 1.0.6 crashes on a kind of description that it does not know, so this hides those,
// and nft goes by the set's plain type. A newer nft in the image is no way out: its sets, anonymous
// ones too, would crash the older nft of kube-proxy and of the node.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <libnftnl/set.h>
#include <libnftnl/udata.h>
#include <string.h>

// Each entry of the user data is a byte for its type, a byte for its length, and the value.
#define HEADER 2
#define IGNORED_TYPE 0xff

// nft's numbers for a verdict, for payload to concatenation, and for numgen to xfrm.
static int is_known(uint32_t kind) {
  return kind == 1 || (kind >= 7 && kind <= 13) || (kind >= 23 && kind <= 27);
}

const void *nftnl_set_get_data(const struct nftnl_set *set, uint16_t attribute, uint32_t *length) {
  static typeof(nftnl_set_get_data) *original;
  if (!original) original = dlsym(RTLD_NEXT, "nftnl_set_get_data");
  uint8_t *data = (uint8_t *)original(set, attribute, length);
  if (!data || attribute != NFTNL_SET_USERDATA) return data;

  // A description starts with an entry of its own, whose value is its kind.
  uint32_t kind;
  for (uint32_t at = 0; at + 2 * HEADER + sizeof kind <= *length; at += HEADER + data[at + 1]) {
    if (data[at] != NFTNL_UDATA_SET_KEY_TYPEOF && data[at] != NFTNL_UDATA_SET_DATA_TYPEOF) continue;
    memcpy(&kind, data + at + 2 * HEADER, sizeof kind);
    if (!is_known(kind)) data[at] = IGNORED_TYPE;
  }
  return data;
}

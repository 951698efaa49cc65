/* The OpenVX 1.3 interface of kernelbind::openvx. Its names and values are the specification's.
 * Functions that the library lacks are not declared: see docs/openvx.md. */
#ifndef KERNELBIND_VX_H
#define KERNELBIND_VX_H

#include <VX/vx_api.h>
#include <VX/vx_kernels.h>
#include <VX/vx_nodes.h>
#include <VX/vx_types.h>
#include <VX/vx_vendors.h>

#define VX_VERSION_MAJOR(major) ((vx_uint32)(major) % 256U * 256U)
#define VX_VERSION_MINOR(minor) ((vx_uint32)(minor) % 256U)
#define VX_VERSION_1_0 0x100U
#define VX_VERSION_1_1 0x101U
#define VX_VERSION_1_2 0x102U
#define VX_VERSION_1_3 0x103U
#define VX_VERSION VX_VERSION_1_3

#endif

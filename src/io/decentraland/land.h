// The parcels that a Decentraland scene stands on.
#pragma once

#include "rayprobe/dcl.h"

#include "io/text/file.h"
#include "io/text/list.h"

typedef struct rpb_dcl_land {
    rpb_dcl_parcel base;
    RPB_LIST(rpb_dcl_parcel) parcels;
} rpb_dcl_land;

// Reads scene.json into `land`, which starts as all zeros. With no base, the first parcel is the
// base. The caller releases the parcels, after a failure too.
rpb_status rpb_dcl_land_parse(rpb_reader *reader, rpb_bytes file, rpb_dcl_land *land);

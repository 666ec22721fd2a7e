// Applies the rules for starting inside a solid, and for a range that ends inside it.
#include "core/shape/solid.h"

static rpb_crossing start_of(const rpb_piercing *p, const rpb_line *line)
{
    if (!p->starts_inside) return rpb_entry_of(p, line);
    return rpb_solid_crossing(line->min / line->length, line->min, RPB_HIT_INSIDE, (rpb_dvec){0},
                              line);
}

static rpb_crossing end_of(const rpb_piercing *p, const rpb_line *line)
{
    if (p->leave > line->max)
        return rpb_solid_crossing(line->max / line->length, line->max, RPB_HIT_INSIDE,
                                  (rpb_dvec){0}, line);
    return rpb_solid_crossing(p->chord.leave, p->leave, RPB_HIT_EXIT,
                              rpb_carry_normal(&p->inverse, p->chord.leave_normal), line);
}

bool rpb_cross_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                     rpb_inside_rule rule, rpb_crossing *crossing)
{
    rpb_piercing p;
    if (!rpb_pierce_solid(shape, transform, line, &p)) return false;
    if (!p.starts_inside || rule == RPB_INSIDE_START) {
        *crossing = start_of(&p, line);
        return true;
    }
    if (rule == RPB_INSIDE_SKIP || p.leave > line->max) return false;
    *crossing = end_of(&p, line);
    crossing->flags |= RPB_HIT_INSIDE;
    return true;
}

bool rpb_clip_to_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                       rpb_crossing ends[2])
{
    rpb_piercing p;
    if (!rpb_pierce_solid(shape, transform, line, &p)) return false;
    ends[0] = start_of(&p, line);
    ends[1] = end_of(&p, line);
    return true;
}

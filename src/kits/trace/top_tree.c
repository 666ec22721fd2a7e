// Builds and refits the top tree, and judges when it has worn.
#include "kits/trace/top_tree.h"

#include "core/base/vector.h"

// How far the sum of the areas, and the mean of their exponents, may go either way. A tree that has
// shrunk is built again too, since its instances may have mingled as they gathered.
static const double MOST_AREA_RATIO = 1.4, MOST_EXPONENT_DRIFT = 0.75;

static rpb_box box_of(const rpb_packed_node *node)
{
    return (rpb_box){rpb_f4_load(&node->min), rpb_f4_load(&node->max)};
}

// Children come after their parent, so one pass backwards does it.
static rpb_tree_cost fit(rpb_canvas *canvas, const rpb_instance *instances, uint32_t count)
{
    rpb_tree_cost cost = {0, 0};
    rpb_packed_node *nodes = rpb_canvas_node(canvas, 0);
    for (uint32_t n = count ? 2 * count - 1 : 0; n-- > 0;) {
        rpb_packed_node *node = &nodes[n];
        rpb_bounds bounds;
        if (node->count > 0) {
            bounds = instances[(uint32_t)node->start].bounds;
        } else {
            bounds = rpb_box_bounds(
                rpb_box_join(box_of(node + 1), box_of(&nodes[(uint32_t)node[1].escape])));
            rpb_dvec size = rpb_sub(rpb_widen(bounds.max), rpb_widen(bounds.min));
            double area = size.x * (size.y + size.z) + size.y * size.z;
            cost.areas += area;
            cost.exponents += rpb_exponent_of(area + FLT_MIN);
        }
        if (rpb_vec3_equal(node->min, bounds.min) && rpb_vec3_equal(node->max, bounds.max))
            continue;
        node->min = bounds.min;
        node->max = bounds.max;
        rpb_canvas_mark(canvas, node, RPB_NODE_FLOATS);
    }
    return cost;
}

void rpb_top_tree_build(rpb_canvas *canvas, const rpb_instance *instances, uint32_t count,
                        rpb_tree_cost *built)
{
    rpb_packed_node *nodes = rpb_canvas_node(canvas, 0);
    if (count == 0) return;
    rpb_canvas_clear(canvas, nodes, RPB_NODE_FLOATS * (size_t)nodes->escape);
    for (uint32_t i = 0; i < count; i++)
        canvas->items[i] = rpb_bounds_item(&instances[i].bounds, i);
    uint32_t node_count = rpb_write_tree(canvas->items, count, 0, nodes);
    for (rpb_packed_node *node = nodes; node < nodes + node_count; node++)
        if (node->count > 0)
            node->start = (float)rpb_item_number(&canvas->items[(uint32_t)node->start]);
    rpb_canvas_mark(canvas, nodes, (size_t)RPB_NODE_FLOATS * node_count);
    *built = fit(canvas, instances, count);
}

void rpb_top_tree_refit(rpb_canvas *canvas, const rpb_instance *instances, uint32_t count,
                        rpb_tree_cost *built)
{
    rpb_tree_cost cost = fit(canvas, instances, count);
    if (cost.areas > MOST_AREA_RATIO * built->areas ||
        built->areas > MOST_AREA_RATIO * cost.areas ||
        fabs(cost.exponents - built->exponents) > MOST_EXPONENT_DRIFT * count)
        rpb_top_tree_build(canvas, instances, count, built);
}

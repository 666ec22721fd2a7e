// The grab controller: how a hold begins, goes on and ends.
#include "core/base/memory.h"
#include "kits/grab/aim.h"
#include "kits/grab/check.h"
#include "kits/grab/prop.h"
#include "kits/grab/state.h"
#include "kits/grab/walls.h"

rpb_grab_desc rpb_grab_defaults(void)
{
    return (rpb_grab_desc){.mask = RPB_ALL_LAYERS,
                           .reach = 3,
                           .hold_distance = 1.5f,
                           .throw_speed = 12,
                           .holder_margin = 0.3f};
}

rpb_status rpb_grab_create(const rpb_grab_desc *desc, rpb_grab **grab)
{
    if (!grab) return RPB_ERROR_NULL;
    *grab = NULL;
    rpb_allocator allocator;
    rpb_status status = rpb_grab_desc_check(desc);
    if (status == RPB_OK) status = rpb_allocator_choose(desc->allocator, &allocator);
    if (status != RPB_OK) return status;
    *grab = rpb_allocate(&allocator, 1, sizeof **grab);
    if (!*grab) return RPB_ERROR_OUT_OF_MEMORY;
    **grab = (rpb_grab){.desc = *desc, .allocator = allocator, .is_active = true};
    return RPB_OK;
}

void rpb_grab_destroy(rpb_grab *grab)
{
    if (!grab) return;
    rpb_grab_drop(grab);
    rpb_allocator allocator = grab->allocator;
    rpb_release(&allocator, grab, 1, sizeof *grab);
}

rpb_status rpb_grab_set_active(rpb_grab *grab, bool is_active)
{
    if (!grab) return RPB_ERROR_NULL;
    grab->is_active = is_active;
    return RPB_OK;
}

bool rpb_grab_held(const rpb_grab *grab, uint64_t *id)
{
    if (!grab || !grab->hand.is_holding) return false;
    if (id) *id = grab->hand.prop;
    return true;
}

bool rpb_grab_ignores(const rpb_grab *grab, uint64_t a, uint64_t b)
{
    if (!grab || !grab->hand.has_holder) return false;
    const rpb_hand *hand = &grab->hand;
    return (a == hand->holder && b == hand->prop) || (a == hand->prop && b == hand->holder);
}

static void set_ignored(rpb_grab *grab, bool is_ignored)
{
    grab->hand.has_holder = is_ignored;
    if (grab->desc.set_ignored)
        grab->desc.set_ignored(grab->desc.context, grab->hand.holder, grab->hand.prop, is_ignored);
}

// Makes the held prop and this holder, which may be NULL, the only pair that is ignored.
static void pair_with(rpb_grab *grab, const rpb_holder *holder)
{
    rpb_hand *hand = &grab->hand;
    if (hand->has_holder && (!holder || holder->id != hand->holder)) set_ignored(grab, false);
    if (hand->has_holder || !holder) return;
    hand->holder = holder->id;
    set_ignored(grab, true);
}

// Every hold ends here.
void rpb_grab_drop(rpb_grab *grab)
{
    if (!rpb_grab_held(grab, NULL)) return;
    rpb_hand *hand = &grab->hand;
    rpb_prop prop;
    if (hand->has_saved_groups && rpb_prop_get(&grab->desc, hand->prop, &prop))
        grab->desc.set_groups(grab->desc.context, hand->prop, hand->saved_groups);
    pair_with(grab, NULL);
    *hand = (rpb_hand){0};
}

static rpb_status pick_up(rpb_grab *grab, const rpb_grab_view *view)
{
    const rpb_grab_desc *desc = &grab->desc;
    uint64_t id = 0;
    bool is_found = desc->find_target ? desc->find_target(desc->context, grab, view, &id)
                                      : rpb_grab_find_target(grab, view, &id);
    if (!is_found || (view->holder && id == view->holder->id)) return RPB_OK;
    rpb_prop prop;
    if (!rpb_prop_get(&grab->desc, id, &prop) || !prop.can_grab) return RPB_OK;
    rpb_status status = rpb_prop_check(&prop);
    if (status != RPB_OK) return status;

    grab->hand = (rpb_hand){.is_holding = true,
                            .prop = id,
                            .has_saved_groups = desc->set_groups && prop.ignored_groups,
                            .saved_groups = prop.groups,
                            .anchor = rpb_anchor_of(desc->world, id, prop.position)};
    if (grab->hand.has_saved_groups)
        desc->set_groups(desc->context, id, prop.groups & ~prop.ignored_groups);
    const rpb_vec3 rest = {0, 0, 0};
    desc->set_velocity(desc->context, id, &rest, &rest);
    pair_with(grab, view->holder);
    return RPB_OK;
}

// Reads the held prop and where it should be. If the prop is gone, the hand is empty afterwards.
static rpb_status read_hold(rpb_grab *grab, const rpb_grab_view *view, rpb_prop *prop,
                            rpb_hold *hold)
{
    *hold = (rpb_hold){0};
    if (!rpb_prop_get(&grab->desc, grab->hand.prop, prop)) {
        rpb_grab_drop(grab);
        return RPB_OK;
    }
    rpb_status status = rpb_prop_check(prop);
    if (status == RPB_OK) status = rpb_grab_hold_point(grab, view, hold);
    if (status != RPB_OK) return status;
    if (grab->desc.hold_point) grab->desc.hold_point(grab->desc.context, grab, view, hold);
    return rpb_hold_check(hold);
}

static rpb_status throw_prop(rpb_grab *grab, const rpb_grab_view *view)
{
    rpb_prop prop;
    rpb_hold hold;
    rpb_status status = read_hold(grab, view, &prop, &hold);
    if (status != RPB_OK || !grab->hand.is_holding) return status;

    uint64_t id = grab->hand.prop;
    rpb_dvec direction = rpb_normalize(rpb_widen(hold.throw_direction));
    rpb_vec3 velocity = rpb_narrow(rpb_scale(direction, grab->desc.throw_speed));
    rpb_grab_drop(grab);
    grab->desc.set_velocity(grab->desc.context, id, &velocity, &prop.angular_velocity);
    return RPB_OK;
}

rpb_status rpb_grab_press(rpb_grab *grab, const rpb_grab_view *view, rpb_grab_button button)
{
    rpb_status status = grab ? rpb_grab_view_check(view) : RPB_ERROR_NULL;
    if (status == RPB_OK && (unsigned)button > RPB_GRAB_DROP) status = RPB_ERROR_ARGUMENT;
    if (status != RPB_OK || !grab->is_active) return status;
    if (!grab->hand.is_holding) return button == RPB_GRAB_KEY ? pick_up(grab, view) : RPB_OK;
    if (button == RPB_GRAB_THROW) return throw_prop(grab, view);
    rpb_grab_drop(grab);
    return RPB_OK;
}

// A game that replaces both steps reaches where the world does not, as through a portal in a wall.
static bool is_swept(const rpb_grab_desc *desc, const rpb_prop *prop)
{
    return desc->world && prop->wall_layers &&
           (prop->shape || !desc->find_target || !desc->hold_point);
}

// Sets the prop's velocity for one step, and says whether anything holds it back.
static bool drive(rpb_grab *grab, const rpb_holder *holder, const rpb_prop *prop, rpb_dvec error,
                  double seconds)
{
    rpb_hand *hand = &grab->hand;
    rpb_dvec wanted = rpb_spring_velocity(&hand->spring, prop, error, seconds), velocity = wanted;
    if (is_swept(&grab->desc, prop) && seconds > 0) {
        rpb_carriage carriage = {&grab->desc, holder, hand->prop, prop, &hand->anchor};
        velocity = rpb_divide(rpb_slide_on_walls(&carriage, rpb_scale(wanted, seconds)), seconds);
    }
    hand->spring.command = velocity;

    rpb_vec3 linear = rpb_narrow(rpb_along(velocity, rpb_widen(prop->gravity), -seconds));
    rpb_vec3 angular = rpb_narrow(rpb_spring_spin(prop, seconds));
    grab->desc.set_velocity(grab->desc.context, hand->prop, &linear, &angular);
    return hand->spring.is_blocked || rpb_length(velocity) < rpb_length(wanted) / 2;
}

rpb_status rpb_grab_tick(rpb_grab *grab, const rpb_grab_view *view, float seconds)
{
    rpb_status status = grab ? rpb_grab_view_check(view) : RPB_ERROR_NULL;
    if (status == RPB_OK) status = rpb_sizes_check(&seconds, 1);
    if (status != RPB_OK || !grab->is_active || !grab->hand.is_holding) return status;
    rpb_prop prop;
    rpb_hold hold;
    status = read_hold(grab, view, &prop, &hold);
    if (status != RPB_OK || !grab->hand.is_holding) return status;

    rpb_dvec error = rpb_sub(rpb_widen(hold.point), rpb_widen(prop.position));
    double distance = rpb_length(error);
    if (distance > prop.max_hold_distance || grab->hand.stuck_time > prop.stuck_time) {
        rpb_grab_drop(grab);
        return RPB_OK;
    }
    pair_with(grab, view->holder);
    bool is_blocked = drive(grab, view->holder, &prop, error, seconds);
    bool is_stuck = (is_blocked && distance > prop.stuck_distance) ||
                    rpb_grab_is_hidden(grab, view->holder, hold.seen_from, prop.position);
    grab->hand.stuck_time = is_stuck ? grab->hand.stuck_time + seconds : 0;
    return RPB_OK;
}

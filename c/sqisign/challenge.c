/* The chain has lambda/2 isogenies of degree 4, and one more step that only keeps its kernel.  That
 * is K's image, so no point has to be pushed. */
#include "challenge.h"
#include "c/field/lanes.h"
#include "c/isogeny/steps.h"
#include "c/theta/models.h"

#include <stdlib.h>

static velu8_mask checked_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    velu8_arena scratch = pass->scratch;
    ec_point *order2 = TAKE(table, &scratch, ec_point, 1);
    velu8_four_step.codomain(pass);
    ec_xdbl(table, order2, pass->kernel, pass->domain);
    return fe_is_zero(table, PART(table, order2, x)) | velu8_wrong_order(pass, order2, 2);
}

static velu8_mask keep_kernel(const velu8_pass *pass)
{
    memcpy(pass->notes, pass->kernel, BYTES(pass->chain->table, ec_point));
    return 0;
}

/* The descriptors, and the two types that they point at.  The chain frees them together. */
typedef struct {
    velu8_step steps[3];
    velu8_step_type first, last;
} description;

bool velu8_challenge_make(velu8_chain *chain, const velu8_field *field, velu8_layout layout,
                          uint32_t lambda)
{
    const velu8_table *table = field->layouts[layout];
    if (layout == VELU8_NARROW1 && !table)
        table = field->layouts[VELU8_SCALAR];
    if (!table || (table->narrow && table->width > 1))
        return true;
    description *d = malloc(sizeof *d);
    if (!d)
        return false;
    *d = (description){{{&d->first, .degree = 4, .check = VELU8_CHECK_ORDER},
                        {&velu8_four_step, .first = 1, .degree = 4},
                        {&d->last, .first = lambda / 2, .degree = 4}},
                       velu8_four_step,
                       velu8_four_step};
    d->first.codomain = checked_codomain;
    d->last.codomain = keep_kernel;
    *chain = (velu8_chain){field, table, .workers = 1, .steps = d->steps, .step_count = 3};
    return velu8_chain_make(chain, &(velu8_chain_options){.shape.steps = lambda / 2 + 1});
}

typedef struct {
    velu8_chain_state run;
    ec_basis *basis;
    theta_pair *image; /* on the home table */
    velu8_arena scratch;
} state;

static state lay_out(velu8_arena *arena, const velu8_chain *chain, const velu8_table *home)
{
    state s = {{chain, .notes = TAKE(chain->table, arena, ec_point, 1)}, .image = NULL};
    s.basis = TAKE(chain->table, arena, ec_basis, 1);
    velu8_chain_lay_out(&s.run, arena);
    s.image = TAKE(home, arena, theta_pair, 1);
    s.scratch = velu8_take_arena(arena, (size_t)VELU8_MODEL_ELEMENTS * home->size);
    return s;
}

size_t velu8_challenge_bytes(const velu8_chain *chain, const velu8_table *home)
{
    velu8_arena arena = {.used = VELU8_ALIGNMENT};
    lay_out(&arena, chain, home);
    return arena.used;
}

velu8_mask velu8_challenge(const velu8_chain *chain, const velu8_table *home, velu8_arena scratch,
                           fe *a, const ec_basis *basis, const ec_curve *curve,
                           const uint8_t *scalars)
{
    const velu8_table *table = chain->table;
    state s = lay_out(&scratch, chain, home);
    ec_curve *domain = velu8_curve_slot(&s.run, 0);
    velu8_pack(table, s.basis, home, (const void *[]){basis}, 1, sizeof *basis);
    velu8_pack(table, domain, home, (const void *[]){curve}, 1, sizeof *curve);
    ec_ladder3(table, s.basis, scalars, 2 * (size_t)(chain->schedule.shape.steps - 1), domain);
    memcpy(velu8_point_slot(&s.run, 0), s.basis, BYTES(table, ec_point));
    velu8_chain_run(&s.run, &(velu8_team){.size = 1});

    /* The (X : Z) of a point of order 4 is a theta null point, but for a change of structure. */
    velu8_unpack(home, (void *[]){s.image}, 1, table, s.run.notes, sizeof *s.image);
    return s.run.failed |
           velu8_choose_models(chain->field, home, s.scratch, a, &(velu8_model){0}, s.image, 1);
}

#include "csidh_job.h"

csidh_job make_csidh_job(const char *name, size_t count)
{
    csidh_job job = {.count = count};
    const velu8_status status = velu8_csidh_find(&job.set, name);
    if (status == VELU8_ERR_NAME)
        skip();
    assert_int_equal(status, VELU8_OK);
    const size_t sk = count * velu8_csidh_sk_bytes(job.set), size = sk * sizeof(int32_t);
    job.sk = buffer(sk);
    job.zeros = memset(buffer(size), 0, size);
    job.result = buffer(sk);
    assert_int_equal(velu8_csidh_keygen(job.set, count, job.sk), VELU8_OK);
    return job;
}

velu8_status run_csidh(const csidh_job *job, int call)
{
    const velu8_csidh *set = job->set;
    const size_t n = job->count;
    uint8_t *r = job->result, *pk = job->zeros;
    switch (call) {
    case KEYGEN:
        return velu8_csidh_keygen(set, n, (int8_t *)r);
    case VALIDATE:
        return velu8_csidh_validate(set, n, pk, NULL, job->pool);
    case VARTIME:
        return velu8_csidh_action_vartime(set, n, r, pk, (void *)pk, NULL, job->pool);
    case PUBLIC:
        return velu8_csidh_public(set, n, r, job->sk, NULL, job->pool);
    case ACTION:
        return velu8_csidh_action(set, n, r, pk, job->sk, NULL, job->pool);
    default:
        return velu8_csidh_shared(set, n, r, pk, job->sk, NULL, job->pool);
    }
}

import { api, FieldFaults, hasCode, type ApiUrl, type Body, type PathWith } from '../../api/index.ts';

const TAKEN = 'This is taken, so nothing was changed. Search for it to see what has it.';

/** `field` is the form's name for the ID, beside which a taken one is reported. */
export async function create<P extends PathWith<'put'>>(
  url: ApiUrl<P>,
  body: Body<P, 'put'>,
  field = 'id',
): Promise<void> {
  await api.create(url, body).catch((error: unknown) => {
    throw hasCode(error, 'already_exists') ? new FieldFaults([{ field, text: TAKEN }]) : error;
  });
}

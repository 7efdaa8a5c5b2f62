export interface ErrorBody {
  type: 'api_error' | 'card_error' | 'idempotency_error' | 'invalid_request_error';
  message: string;
  code?: string;
  param?: string;
  decline_code?: string;
  payment_intent?: object;
}

/** An answer in the shape of Stripe's errors. */
export class ApiError extends Error {
  readonly status: number;
  readonly body: ErrorBody;

  constructor(status: number, body: ErrorBody) {
    super(body.message);
    this.status = status;
    this.body = body;
  }
}

/** Parameters that fail validation. Stripe keeps no idempotent answer for these, since nothing began to run. */
export class ParameterError extends ApiError {
  constructor(code: string, param: string, message: string) {
    super(400, { type: 'invalid_request_error', code, param, message });
  }
}

export function invalidRequest(message: string, details: Partial<ErrorBody> = {}, status = 400): ApiError {
  return new ApiError(status, { type: 'invalid_request_error', message, ...details });
}

/** A missing object is a 404 when the path names it, and a 400 when the parameter `param` does. */
export function noSuch(kind: string, id: string, param?: string): ApiError {
  const details = { code: 'resource_missing', param: param ?? 'id' };
  return invalidRequest(`No such ${kind}: '${id}'`, details, param ? 400 : 404);
}

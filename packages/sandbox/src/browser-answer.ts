/** What a hosted page answers with, where the API would give JSON. */
export class BrowserAnswer {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly text: string;

  private constructor(status: number, headers: Record<string, string>, text: string) {
    this.status = status;
    this.headers = headers;
    this.text = text;
  }

  static page(html: string): BrowserAnswer {
    return new BrowserAnswer(200, { 'content-type': 'text/html; charset=utf-8' }, html);
  }

  static redirect(location: string): BrowserAnswer {
    return new BrowserAnswer(303, { location }, '');
  }
}

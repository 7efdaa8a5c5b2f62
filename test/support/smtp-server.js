import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

const LOGIN = { username: 'tiffin', password: 'p@ss/word' };

/** A real SMTP server on loopback, which wants a login. `replyTo(address)` may refuse a recipient, as in `550 5.1.1`. */
export async function startSmtpServer(received, replyTo = (_address) => undefined) {
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _, answer) {
      const isRight = username === LOGIN.username && password === LOGIN.password;
      answer(isRight ? null : new Error('Wrong login'), { user: username });
    },
    onRcptTo({ address }, _, answer) {
      const [code, status] = replyTo(address)?.split(' ') ?? [];
      answer(code && Object.assign(new Error(`${status} <${address}> is refused`), { responseCode: Number(code) }));
    },
    onData(stream, { envelope }, answer) {
      const to = envelope.rcptTo.map(({ address }) => address);
      text(stream)
        .then((raw) => received({ to, raw }))
        .then(() => answer(), answer);
    },
  });
  // Suites kill the service in the middle of a mail.
  server.on('error', () => {});
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.server.unref().address();
  return {
    settings: {
      TIFFIN_SMTP_URL: `smtp://${LOGIN.username}:${encodeURIComponent(LOGIN.password)}@127.0.0.1:${port}`,
      TIFFIN_MAIL_FROM: 'Tiffin <orders@tiffin.test>',
    },
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}

// Where mail goes: to an SMTP server, into a folder, or nowhere.
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StartRefused, setting, type Job } from '@tiffin/kit';
import { createTransport, type NodemailerError, type SendMailOptions, type SMTPTransportOptions } from 'nodemailer';
import addressParser from 'nodemailer/lib/addressparser';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import { z } from 'zod';
import { rendered, type Letter } from './letter.ts';

interface Mail extends Letter {
  /** The same on every attempt, so that a mailbox can drop a repeat. */
  readonly id: string;
  readonly to: { readonly name: string; readonly address: string };
}

/** `refused` is the server's last word on this recipient. It throws nothing that holds an address. */
type Mailer = (mail: Mail) => Promise<'sent' | 'refused'>;

const LOCAL_SENDER = 'Tiffin <tiffin@localhost>';

/** RFC 3463. Any other refusal may be of the sender, such as a missing login or a spent quota, which an operator can mend. */
const NO_SUCH_MAILBOX = new Set(['5.1.1', '5.1.2', '5.1.3', '5.1.6', '5.1.10', '5.2.1']);

const domainOf = (from: string): string | undefined => /@([^@]+)$/.exec(addressParser(from)[0]?.address ?? '')?.[1];

/** Nodemailer passes on what looks encoded already, and a reader would then decode a user's text. */
const asHeader = (text: string): string =>
  text.includes('=?') ? encodeWord(text.replace(/\s+/g, ' '), 'B', 52) : text;

const message = (from: string, mail: Mail): SendMailOptions => ({
  ...rendered(mail),
  from,
  to: { ...mail.to, name: asHeader(mail.to.name) },
  subject: asHeader(mail.subject),
  messageId: `<${mail.id}@${domainOf(from)}>`,
  headers: { 'Auto-Submitted': 'auto-generated' },
});

/** Mail and the password leave this machine only over TLS, unless the URL says `?tls=off`. */
export function smtpOptions({ protocol, hostname, port, username, password, searchParams }: URL): SMTPTransportOptions {
  const secure = protocol === 'smtps:';
  const isPlain = searchParams.get('tls') === 'off' || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (secure ? 465 : 587)),
    secure,
    requireTLS: !isPlain,
    ignoreTLS: isPlain,
    ...(username && { auth: { user: decodeURIComponent(username), pass: decodeURIComponent(password) } }),
    dnsTimeout: 10_000,
    connectionTimeout: 10_000,
    greetingTimeout: 10_000,
    socketTimeout: 20_000,
  };
}

function bySmtp(url: URL, from: string): Mailer {
  const transport = createTransport(smtpOptions(url));
  return async (mail) => {
    try {
      await transport.sendMail(message(from, mail));
      return 'sent';
    } catch (error) {
      const { code, command, response, responseCode = 0, message: text } = error as NodemailerError;
      const status = /^\d{3}[ -](\d\.\d+\.\d+)\b/.exec(response ?? '')?.[1];
      if (command === 'RCPT TO' && NO_SUCH_MAILBOX.has(status ?? '')) return 'refused';
      // A server's reply often quotes the address, so only an error of the connection keeps its text.
      const cause =
        !response && command === 'CONN' ? text : [code, command, responseCode, status].filter(Boolean).join(' ');
      throw new Error(`The SMTP server did not take the mail: ${cause}`);
    }
  };
}

function intoFolder(folder: string, from: string): Mailer {
  const transport = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
  return async (mail) => {
    const sent = await transport.sendMail(message(from, mail));
    const file = join(folder, mail.id);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(`${file}.part`, sent.message, { mode: 0o600 });
    await rename(`${file}.part`, `${file}.eml`);
    return 'sent';
  };
}

function isSmtpUrl(text: string): boolean {
  const url = URL.parse(text);
  if (!url?.hostname || !/^smtps?:$/.test(url.protocol) || !['', '?tls=off'].includes(url.search)) return false;
  try {
    return Boolean(smtpOptions(url));
  } catch {
    return false;
  }
}

/** Undefined if mail is off. */
export const mailer = setting(
  {
    /**
     * @setting `smtp://USER:PASSWORD@HOST:587` for STARTTLS, or `smtps://` for TLS on 465. Percent-encode the login.
     */
    TIFFIN_SMTP_URL: z
      .string()
      .refine(isSmtpUrl, 'expected smtp://USER:PASSWORD@HOST:587 or smtps://..., with the login percent-encoded')
      .optional(),
    /** @setting The sender, such as `Tiffin <orders@example.com>`. Required with the URL. */
    TIFFIN_MAIL_FROM: z
      .string()
      .refine(domainOf, 'expected an address, such as Tiffin <orders@example.com>')
      .optional(),
    /** @setting Without the URL, each mail is written here as an `.eml` file. `tiffin up` sets it to `.tiffin/mail`. */
    TIFFIN_MAIL_FOLDER: z.string().optional(),
  },
  ({ TIFFIN_SMTP_URL: url, TIFFIN_MAIL_FROM: from, TIFFIN_MAIL_FOLDER: folder }): Mailer | undefined => {
    if (!url) return folder ? intoFolder(folder, from ?? LOCAL_SENDER) : undefined;
    if (!from) throw new StartRefused('TIFFIN_MAIL_FROM is required with TIFFIN_SMTP_URL');
    return bySmtp(new URL(url), from);
  },
);

export const sayIfMailIsOff: Job = {
  name: 'say-if-mail-is-off',
  everyMs: 86_400_000,
  async run(service) {
    if (!mailer(service)) service.log.info('mail is off, since TIFFIN_SMTP_URL is not set');
  },
};

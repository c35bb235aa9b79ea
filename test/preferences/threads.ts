import { threadOf } from '../support/threads';

/** The symptoms keep the threads from being folded together as duplicates. */
const SYMPTOMS: Record<string, string> = {
  printer: 'Every page comes out blank, although the toner cartridge is full.',
  webcam: 'Video calls show a black square, and the little light stays off.',
  keyboard: 'Letters repeat, and the shift key seems stuck whenever I type.',
  scanner: 'The lamp warms up and slides across, yet no image is saved.',
  monitor: 'It flickers twice at login, then says no signal and sleeps.',
  microphone: 'Colleagues hear only static, and the level meter never moves.',
  router: 'Wireless clients connect but get no address, so nothing loads.',
  speaker: 'Music plays silently, while headphones are loud and clear.',
};

/** A thread with one answer for the terminal and one for the mouse. */
export function twoWaysThread(subject: string, isCommandFirst = true, forum = 'forum.example') {
  const command = {
    id: 'command',
    author: 'ada',
    label: 'answer' as const,
    text: `Run \`sudo systemctl restart ${subject}\` in a terminal and check it with \`${subject}ctl --status\`.`,
  };
  const menu = {
    id: 'menu',
    author: 'max',
    label: 'answer' as const,
    text: `Open Settings, click Devices, choose your ${subject} from the menu and click the Reset button.`,
  };
  return threadOf(
    `${subject} stopped working`,
    [
      `asker-${subject}: ${SYMPTOMS[subject] ?? 'What can I do?'}`,
      ...(isCommandFirst ? [command, menu] : [menu, command]),
      { id: 'noise', author: 'zed', label: 'non-answer', text: 'Same here, I run `sudo reboot` every day.' },
    ],
    { forum },
  );
}

export const TWO_WAYS = Object.keys(SYMPTOMS).map((subject, index) =>
  twoWaysThread(subject, index % 2 === 0, index < 6 ? 'forum.example' : 'other.example'),
);

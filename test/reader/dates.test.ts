import { expect, it } from 'vitest';
import { dateReader } from '#crawler/read/dates';
import { selectOne } from '#crawler/read/dom';
import { pageAt } from './pages';

function dateIn(language: string, shown: string, elsewhere = '') {
  const page = pageAt('', `<html lang="${language}"><p id="date">${shown}</p><p>${elsewhere}</p></html>`);
  return dateReader(page).inElement(selectOne(page, '#date'))?.iso;
}

// The pages were fetched on Wednesday, 12 June 2024, at 10:20:30.
it.each([
  ['en', 'Tue Mar 05, 2024 12:30 am', '2024-03-05T00:30'],
  ['en', '5th March 2024, 14:30', '2024-03-05T14:30'],
  ['en', '03/05/24', '2024-03-05T00:00'],
  ['en-GB', '03/05/24', '2024-05-03T00:00'],
  ['en', '03.05.2024 14:30 UTC+2', '2024-05-03T12:30'],
  ['en', '6:08pm On Dec 24', '2023-12-24T18:08'],
  ['de', '5. März 2024, 14:30', '2024-03-05T14:30'],
  ['en', 'mar. 5 janv. 2021 14h30', '2021-01-05T14:30'],
  ['es', '5 de marzo de 2024', '2024-03-05T00:00'],
  ['ru', '5 марта 2024, 14:30', '2024-03-05T14:30'],
  ['pl', '5 listopada 2023', '2023-11-05T00:00'],
  ['tr', '5 Şubat 2024', '2024-02-05T00:00'],
  ['ja', '2024年3月5日 午後2:30', '2024-03-05T14:30'],
  ['en', 'Yesterday, 11:05 PM', '2024-06-11T23:05'],
  ['de', 'Heute, 08:15', '2024-06-12T08:15'],
  ['en', 'Monday at 9:00 AM', '2024-06-10T09:00'],
  ['en', '2 hours ago', '2024-06-12T08:00'],
  ['en', 'an hour ago', '2024-06-12T09:00'],
  ['en', '1 week, 2 days ago', '2024-06-03T00:00'],
  ['de', 'vor 3 Tagen', '2024-06-09T00:00'],
  ['fr', 'il y a 5 minutes', '2024-06-12T10:15'],
  ['ru', '2 дня назад', '2024-06-10T00:00'],
  ['zh', '3天前', '2024-06-09T00:00'],
  ['en', '<span title="Mar 5, 2024 at 2:30 PM">3 months ago</span>', '2024-03-05T14:30'],
  ['en', '<span title="06-11-2024">Yesterday</span>, 02:30 PM', '2024-06-11T14:30'],
  ['en', '<time datetime="2024-03-05T14:30:00-0500">Mar 5</time>', '2024-03-05T19:30'],
  ['en', '<time datetime="2024-03-05 14:30:00"></time>', '2024-03-05T14:30'],
])('reads %s "%s"', (language, shown, time) => expect(dateIn(language, shown)).toBe(`${time}:00Z`));

it.each([
  '',
  'Posts: 1,024',
  'Version 4.12.0',
  '31.02.2024',
  'It took 3 days to arrive',
  '<time datetime="soon"></time>',
])('finds no date in "%s"', (shown) => expect(dateIn('en', shown)).toBeUndefined());

it("takes the order of day and month from the page's other dates", () => {
  expect(dateIn('en', '03-05-2024', '28-04-2024')).toBe('2024-05-03T00:00:00Z');
  expect(dateIn('de', '03-05-2024', '04-28-2024')).toBe('2024-03-05T00:00:00Z');
});

it('applies the time zone that the footer states', () => {
  expect(dateIn('en', 'Mar 5, 2024 2:30 pm', 'All times are <span>UTC-05:00</span>')).toBe(
    '2024-03-05T19:30:00Z',
  );
});

<?php
// Generates date strings, formats and pairs of times from a seed, and prints what PHP makes of them for `reference.rs`.
// Usage: php record.php SEED COUNT > recorded.txt
// Each line has tab-separated fields: an operation, a zone, a timestamp, two URL-encoded operands and the result.

const SHOWN = 'Y-m-d H:i:s.u T e';
const ZONES = ['UTC', 'America/New_York', 'Europe/Amsterdam', 'Australia/Lord_Howe', 'America/Sao_Paulo', '-03:30', 'EDT'];

/** @param list<string> $options */
function pick(array $options): string
{
    return $options[mt_rand(0, count($options) - 1)];
}

/** A time, often near a change of the zone's clocks. */
function moment(string $zoneName, int $year): DateTimeImmutable
{
    $zone = new DateTimeZone($zoneName);
    $start = gmmktime(0, 0, 0, 1, 1, $year);
    $changes = $zone->getTransitions($start, $start + 365 * 86400) ?: [['ts' => $start]];
    $near = $changes[mt_rand(0, count($changes) - 1)]['ts'] + (mt_rand(0, 2) ? mt_rand(-1, 1) : mt_rand(-70, 70)) * 86400;
    return DateTimeImmutable::createFromTimestamp($near + mt_rand(-9, 9) * 900)->setTimezone($zone);
}

function phrase(DateTimeImmutable $time): string
{
    $count = fn(): string => pick(['+', '-', '', '+ ', '--']) . mt_rand(0, mt_rand(0, 1) ? 3 : 40) . pick([' ', ' ', '']);
    $word = fn(): string => pick(['next ', 'last ', 'this ', 'first ', 'third ', 'previous ']);
    $unit = fn(): string => pick(['day', 'days', 'week', 'weeks', 'month', 'year', 'hour', 'hours', 'min', 'sec', 'msec', 'usec',
        'weekday', 'weekdays', 'fortnight', 'monday', 'Sunday', 'sat', 'fridays']);
    return match (mt_rand(0, 9)) {
        0, 1, 2 => $time->format(pick(['Y-m-d', 'y-n-j', 'n/j', 'n/j/y', 'm/d/Y', 'Y/m/d', 'Y/n/jS', 'Y-m', 'j.n.Y', 'd.m.y', 'd-m-Y',
            'j F Y', 'jS M y', 'dMY', 'F Y', 'Y M', 'F jS, Y', 'M j', 'j M', 'Ymd', 'Y.z', 'Yz', 'o\WW', 'o-\WW-N', 'M-d-y', 'y-M-d',
            'Y', 'F', 'D', 'l', 'X-m-d', '-Y0-m-d', 'j \I\V Y', 'c', 'r', 'd/M/Y:H:i:s O', 'Y:m:d H:i:s', 'Ymd\TGis', 'Ymd\TG:i:s',
            'Y-m-d\TH:i:s.vP', 'M j g:ia', 'M j H:i:s T', 'M j H.i', '@U', '@-U.25'])),
        3, 4 => $time->format(pick(['H:i', 'G:i:s', 'H.i.s', 'ga', 'g:i A', 'h:i:s.123a', 'g \p.\m.', 'Hi', 'His', '\tH', '\THis', 'H:i:s.5',
            '24:00', '23:59:60', '\b\a\c\k \o\f ga', '\f\r\o\n\t \o\f G', 'T', 'e', 'O', 'P', '(T)', '\G\M\T+G', '\u\t\c', '\Z'])),
        5, 6 => $count() . $unit(),
        7 => $word() . $unit(),
        8 => $word() . pick(['day of', 'monday of', 'sun of', 'week']),
        9 => pick(['now', 'noon', 'midnight', 'today', 'tomorrow', 'yesterday', 'ago', 'ago', 'Asia/Tokyo']),
    };
}

function damage(string $text): string
{
    $at = mt_rand(0, strlen($text));
    $insert = pick(['', '', '0', '9', ' ', '-', '.', ':', '/', 'T', 'x', "\u{a0}"]);
    return mt_rand(0, 4) ? $text : substr($text, 0, $at) . $insert . substr($text, $at + mt_rand(0, 1));
}

function shown(DateTimeImmutable|false $time): string
{
    $problems = DateTime::getLastErrors() ?: ['warnings' => [], 'errors' => []];
    $problem = array_slice($problems['errors'] ?: $problems['warnings'], 0, 1, true);
    return ($time ? $time->format(SHOWN) : '') . ($problem ? ' ' . key($problem) . ' ' . current($problem) : '');
}

/** @return array{string, string, string} The two operands and the result. */
function outcome(string $operation, DateTimeImmutable $time, DateTimeImmutable $other): array
{
    $text = damage(implode(pick([' ', ' ', ' ', ', ']), array_map(fn(): string => phrase($other), range(0, mt_rand(0, 2)))));
    switch ($operation) {
        case 'strtotime':
            return [$text, '', (string) strtotime($text, $time->getTimestamp())];
        case 'modify':
            return [$text, '', shown(@date_modify($copy = DateTime::createFromImmutable($time), $text) ? DateTimeImmutable::createFromMutable($copy) : false)];
        case 'read':
            $format = implode('', array_map(fn(): string => pick(str_split('djDlSzmnMFyYXgGhHaAisuvUeOPTp')) . pick([' ', '-', '/', ':', '', '\T']), range(0, mt_rand(0, 4))));
            $text = damage($other->format($format));
            $format = '!' . substr_replace($format, pick(['', '', '', '', '|', '+', '*', '?', '#', ' ']), mt_rand(0, strlen($format)), (int) !mt_rand(0, 4));
            return [$format, $text, shown(DateTimeImmutable::createFromFormat($format, $text, $time->getTimezone()))];
        case 'write':
            $format = str_shuffle('djDlSzmnMFyYXxgGhHaAisuvUeOPTpcrBILNotwWZ\\');
            return [$format = substr($format, 0, 8) . ' ', '', $time->format($format)];
        case 'set':
            $fields = explode(' ', $other->format('Y n j G i'));
            $set = $time->setDate(...array_slice($fields, 0, 3))->setTime(...array_slice($fields, 3));
            return [implode(' ', $fields), '', $set->format(SHOWN)];
        case 'diff':
            return [$other->format('e'), $other->format('U'), $time->diff($other)->format('%R %y %m %d %h %i %s %a')];
        default:
            $text = pick(['P1D', 'PT1H', 'PT24H', 'P1DT1H', 'P1M', 'P1Y2W3DT30M', 'PT5400S', 'P0000-01-01T01:00:00', '1 day', '1 hour', '-90 min',
                '1 day -1 hour', 'last day of next month', $operation === 'add' ? 'next monday' : '2 weeks ago', '1500 msec']);
            $interval = $text[0] === 'P' ? new DateInterval($text) : DateInterval::createFromDateString($text);
            $interval->invert = mt_rand(0, 1);
            return [$text, (string) $interval->invert, $time->$operation($interval)->format(SHOWN)];
    }
}

mt_srand((int) $argv[1]);
for ($count = (int) $argv[2]; $count > 0; $count--) {
    $operation = pick(['strtotime', 'strtotime', 'modify', 'modify', 'read', 'read', 'write', 'diff', 'diff', 'set', 'add', 'sub']);
    $zone = ZONES[mt_rand(0, $operation === 'strtotime' ? 4 : 6)];
    @date_default_timezone_set($zone);
    $year = mt_rand(0, 1) ? mt_rand(2000, 2024) : mt_rand(1900, 2100);
    $time = moment($zone, $year);
    [$first, $second, $result] = outcome($operation, $time, moment(mt_rand(0, 3) ? $zone : pick(ZONES), $year + (int) !mt_rand(0, 3)));
    $encode = fn(string $text): string => preg_replace_callback('/[^ -$&-~]/', fn(array $m): string => rawurlencode($m[0]), $text);
    echo implode("\t", [$operation, $zone, $time->getTimestamp(), $encode($first), $encode($second), $result]), "\n";
}

--TEST--
Clocks agree with each other, and sleeping takes its time
--FILE--
<?php
[$fraction, $seconds] = explode(' ', microtime());
var_dump(strlen($fraction), abs($seconds - time()) < 30, abs(microtime(true) - gettimeofday(true)) < 30);
date_default_timezone_set('Asia/Tokyo');
echo json_encode(array_slice(gettimeofday(), 2)), "\n";
$start = hrtime(true);
var_dump(usleep(2000), time_nanosleep(0, 3_000_000), sleep(0), hrtime(true) - $start >= 5_000_000, count(hrtime()), count(getrusage()), time_sleep_until(1));
foreach ([fn() => sleep(-1), fn() => usleep(-1), fn() => time_nanosleep(0, 1_000_000_000)] as $mistake) {
    try { $mistake(); } catch (ValueError $error) { echo $error->getMessage(), "\n"; }
}
--EXPECTF--
int(10)
bool(true)
bool(true)
{"minuteswest":-540,"dsttime":0}

Warning: time_sleep_until(): Argument #1 ($timestamp) must be greater than or equal to the current time in %s on line %d
NULL
bool(true)
int(0)
bool(true)
int(2)
int(17)
bool(false)
sleep(): Argument #1 ($seconds) must be greater than or equal to 0
usleep(): Argument #1 ($microseconds) must be greater than or equal to 0
Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative

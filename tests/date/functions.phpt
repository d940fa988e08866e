--TEST--
The functions on timestamps
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
date_default_timezone_set('Europe/Berlin');
$time = 1711846800;
show(fn() => [date('D, d M Y H:i:s T e I N z W o t L B S', $time), gmdate('c T e', $time), idate('y', $time)]);
show(fn() => [mktime(2, 30, 0, 3, 31, 24), gmmktime(0, 0, 0, 14, 0, 1999), checkdate(2, 29, 1900)]);
show(fn() => [getdate($time), localtime($time, true)]);
show(fn() => @strftime('%c %U %V %j %-d %^a %5e %z', $time));
show(fn() => array_map(fn($text) => strtotime($text, $time), ['last day of feb', 'next weekday 9am', '2024W011', 'nonsense']));
show(fn() => date_parse('30 Feb 2020 10:00:01.5 EDT +1 week monday x y'));
show(fn() => date_parse_from_format('j/n/Y H\h+', '5/13/2020 10h!'));
show(fn() => [date_sun_info($time, 52.5, 13.4), date_sun_info($time, 89, 0)['sunset']]);
--EXPECT--
["Sun, 31 Mar 2024 03:00:00 CEST Europe/Berlin 1 7 90 13 2024 31 1 083 st","2024-03-31T01:00:00+00:00 GMT UTC",24]
[1711848600,949276800,false]
[{"seconds":0,"minutes":0,"hours":3,"mday":31,"wday":0,"mon":3,"year":2024,"yday":90,"weekday":"Sunday","month":"March","0":1711846800},{"tm_sec":0,"tm_min":0,"tm_hour":3,"tm_mday":31,"tm_mon":2,"tm_year":124,"tm_wday":0,"tm_yday":90,"tm_isdst":1}]
"Sun Mar 31 03:00:00 2024 13 13 091 31 SUN    31 +0200"
[1709161200,1711954800,1704063600,false]
{"year":2020,"month":2,"day":30,"hour":0,"minute":0,"second":0,"fraction":0,"warning_count":2,"warnings":{"42":"Double timezone specification","46":"The parsed date was invalid"},"error_count":1,"errors":{"44":"Double timezone specification"},"is_localtime":true,"zone_type":2,"zone":-18000,"is_dst":true,"tz_abbr":"EDT","relative":{"year":0,"month":0,"day":7,"hour":0,"minute":0,"second":0,"weekday":1}}
{"year":2020,"month":13,"day":5,"hour":10,"minute":0,"second":0,"fraction":0,"warning_count":2,"warnings":{"13":"The parsed date was invalid"},"error_count":0,"errors":[],"is_localtime":false}
[{"sunrise":1711860091,"sunset":1711906758,"transit":1711883425,"civil_twilight_begin":1711858015,"civil_twilight_end":1711908834,"nautical_twilight_begin":1711855501,"nautical_twilight_end":1711911349,"astronomical_twilight_begin":1711852796,"astronomical_twilight_end":1711914054},true]

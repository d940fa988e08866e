--TEST--
Powers, logarithms and trigonometry are right in their last digit
--FILE--
<?php
function show(string $name, float ...$results): void
{
    echo $name, ': ', implode(' ', array_map(fn ($result) => var_export($result, true), $results)), "\n";
}

show('pow', 7 ** 1.5, 10.0 ** -17, 10.0 ** -303, 1.05 ** 30, (-1.5) ** 7, 2.0 ** -1074, 2.0 ** 1024, 3 ** 50);
foreach ([-INF, -2.0, -1.0, -0.0, 0.0, 0.5, 1.0, INF, NAN] as $base) {
    show('fpow', ...array_map(fn ($exponent) => fpow($base, $exponent), [-INF, -3, -0.5, 0, 3, 4, 1e300, INF, NAN]));
}
show('exp', exp(1), exp(-9.25), exp(709.7), exp(710), exp(-745), exp(-INF), exp(NAN));
show('log', log(3), log(0.999), log(5e-324), log(0), log(-1), log(INF), log(1024, 2), log(10, 2), log(81, 3));
show('log10', log10(11), log10(460), log10(1000), log10(1e-5), log10(0.3));
show('circle', sin(M_PI), cos(M_PI_2), tan(M_PI_4), sin(-0.0), cos(1e22), sin(INF), asin(1), acos(-1), asin(2));

// Six in a hundred of these differ with a library that is good to one unit in the last place.
foreach (['exp', 'log', 'sin', 'cos', 'tan', 'atan', 'asin', 'acos'] as $function) {
    $results = array_map(fn ($step) => $function($step / ($function[0] === 'a' ? 41 : 7)), range(1, 40));
    echo $function, ': ', crc32(serialize($results)), "\n";
}
show('planes', hypot(3, 4), hypot(1.7, 0.3), hypot(1e200, 1e200), atan2(9.25, -4.5), atan2(0, -1), atan2(-1e-200, 1));
echo base_convert('9a1158154dfa42c', 22, 2), ' ', decbin(0), ' ', dechex(-1), "\n";
--EXPECT--
pow: 18.520259177452136 1.0E-17 1.0E-303 4.321942375150668 -17.0859375 5.0E-324 INF 7.178979876918526E+23
fpow: 0.0 -0.0 0.0 1.0 -INF INF INF INF NAN
fpow: 0.0 -0.125 NAN 1.0 -8.0 16.0 INF INF NAN
fpow: 1.0 -1.0 NAN 1.0 -1.0 1.0 1.0 1.0 NAN
fpow: INF -INF INF 1.0 -0.0 0.0 0.0 0.0 NAN
fpow: INF INF INF 1.0 0.0 0.0 0.0 0.0 NAN
fpow: INF 8.0 1.4142135623730951 1.0 0.125 0.0625 0.0 0.0 NAN
fpow: 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0
fpow: 0.0 0.0 0.0 1.0 INF INF INF INF NAN
fpow: NAN NAN NAN 1.0 NAN NAN NAN NAN NAN
exp: 2.718281828459045 9.61116520613947E-5 1.6549840276802644E+308 INF 5.0E-324 0.0 NAN
log: 1.0986122886681098 -0.0010005003335835344 -744.4400719213812 -INF NAN INF 10.0 3.321928094887362 4.0
log10: 1.041392685158225 2.6627578316815743 3.0 -5.0 -0.5228787452803376
circle: 1.2246467991473532E-16 6.123233995736766E-17 0.9999999999999999 -0.0 0.523214785395139 NAN 1.5707963267948966 3.141592653589793 NAN
exp: 1781993817
log: 3248250768
sin: 1790256081
cos: 4021724608
tan: 683455888
atan: 2941219212
asin: 3572947800
acos: 1924894347
planes: 5.0 1.7262676501632068 1.414213562373095E+200 2.0235747986184327 3.141592653589793 -1.0E-200
110011000010001010110101000111011001001010010011101110000000000000 0 ffffffffffffffff

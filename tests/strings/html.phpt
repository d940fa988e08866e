--TEST--
Entities by document type and charset, and tags
--FILE--
<?php
foreach ([ENT_HTML401, ENT_XHTML, ENT_XML1, ENT_HTML5] as $doctype) {
    $flags = $doctype | ENT_QUOTES | ENT_SUBSTITUTE | ENT_DISALLOWED;
    echo htmlspecialchars("<'\x01\xff &eacute; &apos; &#1;", $flags, double_encode: false), "\n";
    echo htmlentities("é 'fj' <\u{20d2} ⟨", $flags), "\n";
    echo html_entity_decode('&eacute; &apos; &lang; &nvlt; &#x41; &#1; &amp;lt;', $flags), "\n";
}
echo htmlentities("\x80\xe9", encoding: 'cp1252'), bin2hex(html_entity_decode('&euro;&alpha;', encoding: 'ISO-8859-15')), "\n";
echo strip_tags('<p a=">">one < two<br/></p><!-- > --><?php echo "?>"; ?><B>three</B>', ['b', 'br']), "\n";
echo json_encode(get_meta_tags('data:,<meta name="Geo.Place" content=\'here\'></head><meta name=late content=x>')), "\n";
--EXPECT--
&lt;&#039;�� &eacute; &amp;apos; &#1;
&eacute; &#039;fj&#039; &lt;⃒ ⟨
é &apos; 〈 &nvlt; A &#1; &lt;
&lt;&apos;�� &eacute; &apos; &amp;#1;
&eacute; &#039;fj&#039; &lt;⃒ ⟨
é ' 〈 &nvlt; A &#1; &lt;
&lt;&apos;�� &amp;eacute; &apos; &amp;#1;
é &apos;fj&apos; &lt;⃒ ⟨
&eacute; ' &lang; &nvlt; A &#1; &lt;
&lt;&apos;�� &eacute; &apos; &amp;#1;
&eacute; &apos;&fjlig;&apos; &nvlt; &langle;
é ' ⟨ <⃒ A &#1; &lt;
&euro;&eacute;a426616c7068613b
one < two<br/><B>three</B>
{"geo_place":"here"}

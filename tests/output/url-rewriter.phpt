--TEST--
output_add_rewrite_var adds to forms, and to links that stay on trusted hosts
--FILE--
<?php
ini_set('url_rewriter.tags', 'a=href,form=,img=src');
ini_set('url_rewriter.hosts', 'example.org');
output_add_rewrite_var('a b', '"<c>');
echo <<<'HTML'
<a href="page?x=1#top"> <A HREF=page> <a href='#top'> <a href="http://example.org"> <a href="//example.com/">
<a href="mailto:someone"> <img alt="picture" src = "i.png"/> 1 < 2 <b href="page">
<form> <form action="http://example.com/"> <form action="https://example.org/send" />

HTML;
ob_flush();
output_reset_rewrite_vars();
echo '<a href="page"> ', ob_list_handlers()[0], ' <a href="';
--EXPECT--
<a href="page?x=1&a%20b=%22%3Cc%3E#top"> <A HREF=page?a%20b=%22%3Cc%3E> <a href='#top'> <a href="http://example.org/?a%20b=%22%3Cc%3E"> <a href="//example.com/">
<a href="mailto:someone"> <img alt="picture" src = "i.png?a%20b=%22%3Cc%3E"/> 1 < 2 <b href="page">
<form><input type="hidden" name="a b" value="&quot;&lt;c&gt;" /> <form action="http://example.com/"> <form action="https://example.org/send" /><input type="hidden" name="a b" value="&quot;&lt;c&gt;" />
<a href="page"> URL-Rewriter <a href="

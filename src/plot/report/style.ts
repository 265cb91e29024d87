/** The look that the report and the playground share. Cards have the plots' own background. */
export const sharedStyle = `
:root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--ink:#1c2430;--muted:#5b6675;--line:#dde1e7;
--accent:#0072b2;--converged:#00795a;--stopped:#9a6700;--failed:#c24500}
@media screen and (prefers-color-scheme:dark){:root{--page:#0e1218;--card:#171c24;--ink:#e6eaf0;--muted:#9ba6b5;
--line:#2c3541;--accent:#56b4e9;--converged:#2fc79b;--stopped:#f0d442;--failed:#f5874a}}
*{box-sizing:border-box}
body{margin:0;background:var(--page);color:var(--ink);overflow-wrap:anywhere;
font:15px/1.5 -apple-system,"Segoe UI",Roboto,"Liberation Sans",sans-serif}
h1{font-size:1.6rem;line-height:1.2;margin:0}
h2{font-size:1.1rem;margin:1.75rem 0 .6rem}
h3{font-size:1rem;margin:0}
p{margin:.35rem 0}
.muted{color:var(--muted)}
.card{background:var(--card);border:1px solid var(--line);border-radius:9px;padding:.8rem 1rem;margin:0 0 .75rem}
.equation{font:1.05rem/1.5 ui-monospace,Menlo,Consolas,"Liberation Mono",monospace}
.reading p{max-width:112ch}
.reading summary{font-weight:600;cursor:pointer}
.reading+.reading{border-top:1px solid var(--line);margin-top:.6rem;padding-top:.6rem}
.converged{color:var(--converged)}.stopped{color:var(--stopped)}.failed{color:var(--failed)}
.scroll{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-size:.92rem;font-variant-numeric:tabular-nums}
caption{text-align:left;font-weight:600;padding-bottom:.3rem}
th,td{padding:.3rem 0 .3rem 1.1rem;text-align:right;white-space:nowrap}
tr>:first-child{text-align:left;padding-left:0}
thead th{color:var(--muted);font-weight:500}
tbody th{font-weight:500;white-space:normal;min-width:7rem}
tbody tr{border-top:1px solid var(--line)}
.measures{display:flex;flex-wrap:wrap;gap:.5rem 2rem;margin:0}
.measures dt{color:var(--muted);font-size:.85rem}
.measures dd{margin:0;font-size:1.1rem;font-variant-numeric:tabular-nums}
code{font:.9em ui-monospace,Menlo,Consolas,"Liberation Mono",monospace;white-space:nowrap}
.noted{border-left:4px solid var(--stopped)}
.notes{margin:0;padding-left:1.1rem}
.plots{display:grid;gap:.75rem;grid-template-columns:repeat(auto-fill,minmax(min(100%,max(400px,40%)),1fr))}
.plots figure{margin:0;min-width:0;background:var(--card);border:1px solid var(--line);border-radius:9px;break-inside:avoid}
.plots figure>svg,.plots figure>div>svg{display:block;width:100%;height:auto}
`;

/** Text in a plot would be too small if the plot were shrunk to a phone, so a report holds each at two widths. */
export const reportStyle = `${sharedStyle}
main{max-width:1160px;margin:0 auto;padding:2rem 1rem}
header{margin-bottom:1rem}
footer{margin-top:2rem;font-size:.85rem}
.narrow{display:none}
@media screen and (max-width:480px){.wide{display:none}.narrow{display:block}main{padding:1.25rem .6rem}}
`;

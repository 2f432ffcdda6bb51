//! Lines of `key=value`, on a way, a node and a restriction, through each profile.

#![no_main]

use wayline_costing::Profile;
use wayline_fuzz::{ingest_bytes, town};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tags = town::format_tags(text.lines());
    let road = "<tag k='highway' v='residential'/>";
    let map = format!(
        "<osm version='0.6'>
         <node id='1' lon='0' lat='0'/><node id='2' lon='0' lat='0.01'>{tags}</node>
         <node id='3' lon='0.01' lat='0.01'/><node id='4' lon='0' lat='9'/>
         <way id='1'><nd ref='1'/><nd ref='2'/>{road}</way>
         <way id='2'><nd ref='2'/><nd ref='3'/>{road}</way>
         <way id='3'><nd ref='2'/><nd ref='4'/>{tags}</way>
         <relation id='1'><member type='way' ref='1' role='from'/>
         <member type='node' ref='2' role='via'/><member type='way' ref='2' role='to'/>{tags}
         </relation></osm>"
    );
    for profile in [Profile::car(), Profile::bike(), Profile::foot()] {
        ingest_bytes(map.as_bytes(), ".osm", profile);
    }
});

<?xml version="1.0"?>
<!-- SPDX-License-Identifier: BSD-2-Clause -->
<!-- One of each thing in the spec language. -->
<spec>
  <enum name="class" bits="8">
    <value name="sa" number="0x03" label="SubnAdm"/>
  </enum>

  <enum name="width" bits="2" flags="true" unit="lanes">
    <value name="1x" number="1" label="1x" quantity="1"/>
    <value name="4x" number="2" label="4x" quantity="4"/>
  </enum>

  <struct name="Name" bytes="4">
    <field name="Text" at="0" bits="32" type="text"/>
  </struct>

  <struct name="CableRecord" bytes="36" class="sa" id="0x99" record="true" modifier="port">
    <field name="M_Key" at="0" bits="64" type="hex" secret="true" components="2"/>
    <field name="FarGID" at="64" bits="128" type="gid"/>
    <field name="IsUp" at="192" bits="1"/>
    <reserved at="193" bits="3"/>
    <field name="Width" at="196" bits="4" enum="width"/>
    <field name="VLs" at="200" bits="12" count="2" components="2" symbol="vls"/>
    <field name="CableName" at="224" bits="32" struct="Name"/>
    <field name="Raw" at="256" bits="32" type="bytes" components="0"/>
    <field name="Class" at="264" bits="8" enum="class" overlays="Raw"/>
  </struct>
</spec>
